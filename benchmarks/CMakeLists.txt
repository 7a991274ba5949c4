# suite/NAME_jobs.* becomes a library that suite/run.py loads. The other sources are programs.
function(add_contender name source)
  add_library(${name}_jobs MODULE suite/${source})
  devarray_list_program(bench ${name}_jobs)
  target_compile_features(${name}_jobs PRIVATE cxx_std_20)
  set_target_properties(${name}_jobs PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endfunction()

add_contender(devarray_${chosen_backend} devarray_jobs.cpp)
devarray_target(devarray_${chosen_backend}_jobs)

if(chosen_backend STREQUAL "cuda")
  add_contender(cuda cuda_jobs.cu)
  devarray_target(cuda_jobs)  # For its flags alone.
  return()
endif()

# Gives the library's kernels the thread-local storage that a program's have.
target_compile_options(devarray_host_jobs PRIVATE -ftls-model=initial-exec)

# devarray is built as it comes; its peers are built for this very processor.
find_package(OpenMP REQUIRED)
find_package(xtensor REQUIRED)
find_package(xsimd REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
foreach(peer xtensor eigen openmp)
  add_contender(${peer} ${peer}_jobs.cpp)
  target_compile_options(${peer}_jobs PRIVATE -march=native)
  target_link_libraries(${peer}_jobs PRIVATE OpenMP::OpenMP_CXX)
endforeach()
target_link_libraries(xtensor_jobs PRIVATE xtensor xsimd)
target_link_libraries(eigen_jobs PRIVATE Eigen3::Eigen)

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL "${source}")
  devarray_target(${name})
endforeach()
