add_library(exported SHARED exported.cpp)
devarray_target(exported)

# Settings that come after the call count too.
find_package(OpenMP REQUIRED)
target_link_libraries(exported PRIVATE warnings OpenMP::OpenMP_CXX)
target_compile_definitions(exported PRIVATE $<$<COMPILE_LANGUAGE:CXX>:FROM_TARGET>)
set_source_files_properties(exported.cpp PROPERTIES COMPILE_DEFINITIONS FROM_SOURCE)

# A file that two targets share stays C++ for the one that does not use devarray.
add_library(archived STATIC compiler.cpp kernel.cu)
devarray_target(archived)
target_compile_definitions(archived PRIVATE COMPILER_OF=compiler_of_archived)
add_library(plain STATIC compiler.cpp)
target_compile_definitions(plain PRIVATE COMPILER_OF=compiler_of_plain)
