# Each C++ contender is a program NAME_jobs, which suite/run.py starts.
add_library(bridge OBJECT suite/bridge.cpp)
target_compile_features(bridge PUBLIC cxx_std_20)

function(add_contender name)
  add_executable(${name}_jobs EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name}_jobs PRIVATE bridge)
endfunction()

# suite/generate.py writes these sources, for the rows that were asked for.
foreach(name table sweep)
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${name}_jobs.generated/*.cpp")
  add_contender(${name} ${sources})
  target_include_directories(${name}_jobs PRIVATE suite programs)
  devarray_target(${name}_jobs PRECOMPILED)
endforeach()
devarray_list_program(bench table_jobs)

if(chosen_backend STREQUAL "cuda")
  add_contender(cuda peers/cuda/kernel_jobs.cu peers/cuda/cub_jobs.cu)
  devarray_target(cuda_jobs)  # For its flags alone.
  devarray_list_program(bench cuda_jobs)
  return()
endif()

add_contender(library peers/library_jobs.cpp)
devarray_target(library_jobs)  # For the very libraries that devarray calls.

add_contender(serial peers/serial_jobs.cpp)

# devarray is built as it comes; these peers are built for this very processor.
find_package(OpenMP REQUIRED)
find_package(xtensor REQUIRED)
find_package(xsimd REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
foreach(peer xtensor eigen openmp)
  add_contender(${peer} peers/${peer}_jobs.cpp)
  # g++ 12 warns of its own AVX-512 header.
  target_compile_options(${peer}_jobs PRIVATE -march=native -Wno-uninitialized -Wno-maybe-uninitialized)
  target_link_libraries(${peer}_jobs PRIVATE OpenMP::OpenMP_CXX)
endforeach()
target_link_libraries(xtensor_jobs PRIVATE xtensor xsimd)
target_link_libraries(eigen_jobs PRIVATE Eigen3::Eigen)
