# Defines devarray::host, devarray::cuda (given a CUDA toolkit) and devarray::devarray (the chosen
# one) on top of devarray::headers. The source tree and an installed copy both use this file.
if(TARGET devarray::devarray)
  return()
endif()
cmake_policy(VERSION 3.22...3.31)

include("${CMAKE_CURRENT_LIST_DIR}/devarray-libraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/devarray-settings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/devarray-sources.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/devarray-precompiled.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/devarray-target.cmake")

set(DEVARRAY_BACKEND auto CACHE STRING "auto (CUDA if nvcc and a GPU are found), cuda or host")
set(DEVARRAY_NVCC_FLAGS --extended-lambda --expt-relaxed-constexpr --Werror=cross-execution-space-call)

function(_devarray_add_backend backend)
  add_library(devarray::${backend} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(devarray::${backend} INTERFACE devarray::headers)
  # Lets a library that the program loads later share its pools, streams and counters.
  target_link_options(devarray::${backend} INTERFACE
    "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<HOST_LINK:LINKER:--export-dynamic-symbol=*devarray_state_*>>")
  _devarray_add_libraries(${backend})
endfunction()

function(_devarray_add_host)
  _devarray_add_backend(host)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(devarray::host INTERFACE OpenMP::OpenMP_CXX)
  else()
    set_property(TARGET devarray::host APPEND PROPERTY DEVARRAY_MISSING OpenMP)
  endif()
endfunction()

function(_devarray_add_cuda)
  # Take the toolkit of the nvcc that the user named.
  foreach(nvcc "${CMAKE_CUDA_COMPILER}" "$ENV{CUDACXX}")
    if(NOT CUDAToolkit_ROOT AND nvcc MATCHES "^(.+)/bin/nvcc$")
      set(CUDAToolkit_ROOT "${CMAKE_MATCH_1}")
    endif()
  endforeach()
  find_package(CUDAToolkit QUIET)
  if(NOT CUDAToolkit_FOUND OR NOT EXISTS "${CUDAToolkit_NVCC_EXECUTABLE}")
    set_property(GLOBAL PROPERTY DEVARRAY_WHY_NO_CUDA "no nvcc was found")
    return()
  elseif(CUDAToolkit_VERSION VERSION_LESS 12.4)
    set_property(GLOBAL PROPERTY DEVARRAY_WHY_NO_CUDA "CUDA ${CUDAToolkit_VERSION} is older than 12.4")
    return()
  endif()

  _devarray_add_backend(cuda)
  set_target_properties(devarray::cuda PROPERTIES DEVARRAY_NVCC "${CUDAToolkit_NVCC_EXECUTABLE}")
  # Not the feature cuda_std_20, which CMake refuses in directories where CUDA is not enabled.
  set(flags ${DEVARRAY_NVCC_FLAGS} -std=c++20)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)  # It does not know that nvcc has C++20.
    # Without these it refuses a project that requires CMAKE_CXX_STANDARD 20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  endif()
  target_compile_options(devarray::cuda INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")

  # The rest is for plain C++ sources, for which CMake adds neither CUDA's headers nor its runtime.
  target_compile_definitions(devarray::cuda INTERFACE DEVARRAY_CUDA)
  target_link_libraries(devarray::cuda INTERFACE ${CMAKE_DL_LIBS})  # For NVTX.
  foreach(folder IN LISTS CUDAToolkit_INCLUDE_DIRS)
    target_include_directories(devarray::cuda INTERFACE "${folder}")
    if(EXISTS "${folder}/cccl")
      target_include_directories(devarray::cuda INTERFACE "${folder}/cccl")
    endif()
  endforeach()
  set(runtime "$<UPPER_CASE:$<GENEX_EVAL:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>>")
  set(default STATIC)
  if(CMAKE_CUDA_RUNTIME_LIBRARY_DEFAULT)
    set(default ${CMAKE_CUDA_RUNTIME_LIBRARY_DEFAULT})
  endif()
  set(runtime "$<IF:$<BOOL:${runtime}>,${runtime},${default}>")
  target_link_libraries(devarray::cuda INTERFACE
    "$<$<STREQUAL:${runtime},SHARED>:CUDA::cudart>"
    "$<$<STREQUAL:${runtime},STATIC>:CUDA::cudart_static>")
endfunction()

# Sets `result` to the compute capabilities of this machine's GPUs, such as "86;90".
function(_devarray_find_gpus result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_QUIET TIMEOUT 60)
  set(gpus "")
  if(status EQUAL 0)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" gpus "${output}")
    string(REPLACE "." "" gpus "${gpus}")
    list(REMOVE_DUPLICATES gpus)
  endif()
  set(${result} "${gpus}" PARENT_SCOPE)
endfunction()

function(_devarray_choose_backend)
  string(TOLOWER "${DEVARRAY_BACKEND}" backend)
  set(reason "DEVARRAY_BACKEND is ${backend}")
  if(backend STREQUAL "auto")
    set(backend host)
    get_property(reason GLOBAL PROPERTY DEVARRAY_WHY_NO_CUDA)
    if(TARGET devarray::cuda)
      set(reason "nvcc was found, but no GPU")
      _devarray_find_gpus(gpus)
      if(gpus)
        set(backend cuda)
        set(reason "nvcc and a GPU were found")
      endif()
    endif()
  elseif(NOT backend MATCHES "^(cuda|host)$")
    message(FATAL_ERROR "DEVARRAY_BACKEND must be auto, cuda or host, not '${DEVARRAY_BACKEND}'")
  endif()
  _devarray_require_backend(${backend})

  add_library(devarray::devarray INTERFACE IMPORTED GLOBAL)
  target_link_libraries(devarray::devarray INTERFACE devarray::${backend})
  set_target_properties(devarray::devarray PROPERTIES DEVARRAY_BACKEND ${backend})

  if(NOT devarray_FIND_QUIETLY)
    message(STATUS "devarray: using the ${backend} back end, because ${reason}")
    get_target_property(missing devarray::${backend} DEVARRAY_MISSING)
    if(missing)
      list(JOIN missing ", " missing)
      message(STATUS "devarray: optional libraries not found: ${missing}")
    endif()
  endif()
endfunction()

if(NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()
_devarray_add_host()
_devarray_add_cuda()
_devarray_choose_backend()
