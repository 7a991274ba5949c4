# The precompiled library: devarray's plain and per-type code, compiled once for a whole project.
# It is built from source with the project's own compiler, so an installed copy holds no binary.

# Defines devarray::BACKEND_precompiled, once. The archive has an object for each library that it
# can call, so a program still links only the libraries that it uses.
function(_devarray_add_precompiled backend)
  set(library devarray_${backend})
  if(TARGET ${library})
    return()
  endif()
  # The sources are beside this folder in a checkout, and inside it once installed.
  file(GLOB sources "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/src/*.cpp")
  if(NOT sources)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
    file(GLOB sources CONFIGURE_DEPENDS "${root}/src/*.cpp")
  endif()
  add_library(${library} STATIC EXCLUDE_FROM_ALL ${sources})
  target_compile_definitions(${library} PUBLIC DEVARRAY_PRECOMPILED)
  set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # On CUDA this code only queues work. On the host it holds inner loops.
  set(level $<IF:$<STREQUAL:${backend},cuda>,-O2,-O3>)
  target_compile_options(${library} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>${level})
  _devarray_set_up_target(${library} ${backend} devarray::${backend})
  # Only the files with kernels need nvcc, which parses each three times.
  get_property(for_nvcc TARGET ${library} PROPERTY DEVARRAY_CLAIMED)
  list(FILTER for_nvcc INCLUDE REGEX "/(blas|core|lapack|partition|select|sort)\\.cpp$")
  set_property(TARGET ${library} PROPERTY DEVARRAY_CLAIMED "${for_nvcc}")

  # Through an imported target, so that a project can export a library that uses it.
  add_library(devarray::${backend}_precompiled INTERFACE IMPORTED GLOBAL)
  target_link_libraries(devarray::${backend}_precompiled INTERFACE ${library})
endfunction()
