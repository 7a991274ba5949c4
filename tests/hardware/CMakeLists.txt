# What only a real GPU can show. `./dev gpu` builds and runs these; they need no test framework.
if(NOT cuda IN_LIST backends)
  return()
endif()

set(CMAKE_CUDA_FLAGS_RELEASE "")
set(CMAKE_CXX_FLAGS_RELEASE "")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
if(NOT DEVARRAY_CUDA_RUNNER)  # A simulator can stand in only for the shared runtime.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
endif()

add_library(kernel_library SHARED EXCLUDE_FROM_ALL kernel_library.cpp)
devarray_target(kernel_library BACKEND cuda)
devarray_list_program(trial_library kernel_library)

foreach(name two_runtimes first_fft_in_graph)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  devarray_target(${name} BACKEND cuda)
  devarray_list_program(trial ${name})
endforeach()
target_link_libraries(two_runtimes PRIVATE kernel_library)
