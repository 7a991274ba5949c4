# Tests are found by their file names; docs/building.md lists the kinds.
find_package(Catch2 QUIET)
set(missing "")
if(NOT Catch2_FOUND)
  set(missing Catch2)
endif()
foreach(backend IN LISTS backends)
  get_property(missing_here TARGET devarray::${backend} PROPERTY DEVARRAY_MISSING)
  list(APPEND missing ${missing_here})
endforeach()
list(REMOVE_DUPLICATES missing)
# Only the tests of their formats need these, so a GPU machine can do without them.
set(formats_missing ${missing})
list(FILTER formats_missing INCLUDE REGEX "HDF5|libpng|libtiff|libsndfile")
list(REMOVE_ITEM missing Boost.Context Highway ${formats_missing})
if(missing)
  devarray_leave_out(tests ${missing})
  return()
endif()

set(CMAKE_CXX_FLAGS_RELEASE "")
set(CMAKE_CUDA_FLAGS_RELEASE "")
if(DEVARRAY_CUDA_RUNNER)  # A simulator reads only PTX. The examples go through ptxas.
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+)$" "\\1-virtual")
endif()

find_program(DEVARRAY_CLANG clang++ DOC "A second compiler, for the headers and ThreadSanitizer")

add_library(test_main OBJECT support/main.cpp)
target_compile_features(test_main PUBLIC cxx_std_20)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_definitions(test_main PRIVATE "DEVARRAY_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")

function(add_test_program target backend source)
  add_executable(${target} "${source}")
  if(target MATCHES "_sanitized_|^threads_|^large_")  # These stay header-only.
    devarray_target(${target} BACKEND ${backend})
  else()
    devarray_target(${target} BACKEND ${backend} PRECOMPILED)
  endif()
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
endfunction()

include(unit_tests.cmake)
include(distributed/tests.cmake)
include(formats/tests.cmake)
include(debugger/tests.cmake)

if(host IN_LIST backends AND MPI_FOUND)
  add_test_program(compatibility_host host compatibility/main.cpp)
  target_link_libraries(compatibility_host PRIVATE MPI::MPI_CXX)
  devarray_on_ranks(launcher 1)
  devarray_add_run(host compatibility unit ${launcher} $<TARGET_FILE:compatibility_host>)
endif()

# cuda/NAME_trace.py checks a simulator's trace of the program whose path it is given: that of
# cuda/NAME_trace.cpp, which has its own main, or else the example NAME.
if(cuda IN_LIST backends AND DEVARRAY_CUDA_RUNNER)
  find_package(Python3 REQUIRED)
  file(GLOB scripts CONFIGURE_DEPENDS cuda/*_trace.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    set(target ${name})
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/cuda/${name}.cpp")
      add_test_program(${target} cuda "${CMAKE_CURRENT_SOURCE_DIR}/cuda/${name}.cpp")
      # A simulator knows nothing of registers, so ptxas is asked about spills.
      string(REPLACE -virtual "" architectures "${CMAKE_CUDA_ARCHITECTURES}")
      set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
      target_compile_options(${target} PRIVATE -Xptxas=--warn-on-spills,--warning-as-error)
    elseif(NOT DEVARRAY_BUILD_EXAMPLES)
      continue()
    elseif(chosen_backend STREQUAL "cuda")
      string(REGEX REPLACE "_trace$" "" target ${name})
    else()
      string(REGEX REPLACE "_trace$" "_cuda" target ${name})
    endif()
    devarray_add_run(cuda ${name} trace "${Python3_EXECUTABLE}" -B "${script}" $<TARGET_FILE:${target}>)
  endforeach()
endif()

if(DEVARRAY_NANOBIND_PYTHON AND host IN_LIST backends)
  devarray_add_test(host benchmarks/supervisor benchmark
    "${DEVARRAY_NANOBIND_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/supervisor_test.py")
endif()

include(compiler_tests.cmake)
add_subdirectory(packaging)
