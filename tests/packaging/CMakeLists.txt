# devarray as its users meet it: in their projects, from packages and with plain compilers.

function(add_trial backend name)
  string(REGEX REPLACE "/.*" "" script ${name})
  devarray_add_run(${backend} packaging/${name} packaging
    bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" ${backend} ${ARGN})
  set(environment "CXX=${CMAKE_CXX_COMPILER}" "CMAKE=${CMAKE_COMMAND}" "VERSION=${PROJECT_VERSION}")
  if(backend STREQUAL "cuda")
    list(GET CMAKE_CUDA_ARCHITECTURES 0 architecture)
    list(APPEND environment "CUDACXX=${CMAKE_CUDA_COMPILER}" "CUDAARCHS=${architecture}"
         "CUDA_RUNTIME=${CMAKE_CUDA_RUNTIME_LIBRARY}")
  endif()
  set_property(TEST ${backend}/packaging/${name} APPEND PROPERTY ENVIRONMENT ${environment})
endfunction()

foreach(backend IN LISTS backends)
  foreach(way find_package add_subdirectory)
    add_trial(${backend} consumer/${way} ${way})
  endforeach()
  add_trial(${backend} packages)
  add_trial(${backend} documented_commands)
  add_trial(${backend} fast_math)
  add_trial(${backend} settings)
endforeach()

if(host IN_LIST backends)
  add_trial(host consumer/FetchContent FetchContent)
  add_trial(host consumer/precompiled find_package PRECOMPILED)
endif()
if(host IN_LIST backends AND NOT formats_missing)
  add_trial(host libraries $<TARGET_FILE:devarray_host>)
endif()

# A header-only shared library with hidden symbols, beside a precompiled program.
foreach(backend IN LISTS backends)
  add_library(binaries_library_${backend} SHARED binaries/library.cpp)
  set_target_properties(binaries_library_${backend} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  devarray_target(binaries_library_${backend} BACKEND ${backend})
  add_catch_program(${backend} binaries binaries/program.cpp)
  target_link_libraries(binaries_${backend} PRIVATE binaries_library_${backend})
  devarray_add_run(${backend} packaging/binaries packaging $<TARGET_FILE:binaries_${backend}>)
  add_trial(${backend} symbols $<TARGET_FILE:binaries_library_${backend}>)
endforeach()

if(host IN_LIST backends)
  add_trial(host missing_libraries)
endif()

# This release guesses the targets of virtual calls, and so can need libraries that nothing calls.
if(host IN_LIST backends AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
  add_executable(npy_only_host ../toolchains/npy_only.cpp)
  target_link_libraries(npy_only_host PRIVATE devarray::headers)
  target_compile_options(npy_only_host PRIVATE -O2)
  devarray_list_program(unit npy_only_host)
  devarray_add_run(host packaging/npy_only "packaging;npy_only_host" $<TARGET_FILE:npy_only_host>)
endif()

# Unoptimised, so that the linker merges every function that has the same name in two files.
if(host IN_LIST backends)
  foreach(part equipped plain debug)
    add_library(mixed_${part} OBJECT mixed_flags/${part}.cpp)
    devarray_target(mixed_${part} BACKEND host)
    target_compile_options(mixed_${part} PRIVATE -O0)
  endforeach()
  target_compile_options(mixed_equipped PRIVATE -fsanitize=address -DDEVARRAY_CHECK_BOUNDS)
  target_compile_options(mixed_plain PRIVATE -UDEVARRAY_BOOST_CONTEXT -UDEVARRAY_HIGHWAY -U_OPENMP)
  target_compile_options(mixed_debug PRIVATE -D_GLIBCXX_DEBUG)
  foreach(order "equipped;plain;debug" "debug;plain;equipped")
    list(GET order 0 first)
    list(TRANSFORM order REPLACE .+ "$<TARGET_OBJECTS:mixed_\\0>")
    add_executable(mixed_${first}_first ${order})
    target_link_libraries(mixed_${first}_first PRIVATE devarray::host)
    target_link_options(mixed_${first}_first PRIVATE -fsanitize=address)
    devarray_add_run(host packaging/mixed_flags/${first}_first packaging $<TARGET_FILE:mixed_${first}_first>)
  endforeach()
endif()

if(NOT cuda IN_LIST backends)
  return()
endif()

add_library(plain_main OBJECT plain_main.cpp)
target_link_libraries(plain_main PUBLIC devarray::cuda)
foreach(backend cuda host)
  add_library(squares_${backend} OBJECT squares.cu)
  devarray_target(squares_${backend} BACKEND ${backend})
endforeach()

add_executable(plain_cpp)
target_link_libraries(plain_cpp PRIVATE plain_main squares_cuda)
devarray_add_run(cuda packaging/plain_cpp packaging $<TARGET_FILE:plain_cpp>)

devarray_add_test(cuda packaging/no_gpu packaging
  ${CMAKE_COMMAND} -E env CUDA_VISIBLE_DEVICES=-1 $<TARGET_FILE:plain_cpp>)
set_tests_properties(cuda/packaging/no_gpu PROPERTIES PASS_REGULAR_EXPRESSION "device_error: .*GPU")

# One function takes an array and one only returns it, which C++ does not put into a symbol's name.
foreach(function squared squares)
  devarray_add_test(cuda packaging/mixed_backends/${function} packaging
    ${CMAKE_COMMAND} -E env LC_ALL=C "${CMAKE_CXX_COMPILER}" -o mixed_${function}
    $<TARGET_OBJECTS:plain_main> $<TARGET_OBJECTS:squares_host>)
  set_tests_properties(cuda/packaging/mixed_backends/${function} PROPERTIES
    PASS_REGULAR_EXPRESSION "undefined reference to .${function}[^\n]*on_cuda")
endforeach()
