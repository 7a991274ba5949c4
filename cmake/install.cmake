# Installing and packaging. Nothing installed depends on this machine or on the prefix.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/devarray)
install(DIRECTORY include/devarray TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/devarray)
# A gdb of the same prefix loads what is in this folder by itself.
install(FILES share/gdb/devarray.py DESTINATION ${CMAKE_INSTALL_DATADIR}/gdb/python/gdb/printer)

set_target_properties(devarray_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS devarray_headers EXPORT devarray-headers INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT devarray-headers NAMESPACE devarray:: DESTINATION ${package_dir})
write_basic_package_version_file(devarray-config-version.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY cmake/ DESTINATION ${package_dir} FILES_MATCHING PATTERN "devarray-*.cmake")
install(FILES "${PROJECT_BINARY_DIR}/devarray-config-version.cmake" DESTINATION ${package_dir})
install(DIRECTORY src DESTINATION ${package_dir})

# For builds without CMake: libdevarray_host.a or libdevarray_cuda.a, which does suit one machine.
if(DEVARRAY_INSTALL_PRECOMPILED)
  get_target_property(installed_backend devarray::devarray DEVARRAY_BACKEND)
  if(installed_backend STREQUAL "cuda")
    _devarray_set_cuda_defaults()
    enable_language(CUDA)
  endif()
  _devarray_add_precompiled(${installed_backend})
  set_target_properties(devarray_${installed_backend} PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(TARGETS devarray_${installed_backend})
endif()

function(install_pkgconfig pkgconfig_name pkgconfig_compiler pkgconfig_cflags pkgconfig_libs)
  file(RELATIVE_PATH pkgconfig_to_headers
       "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/devarray.pc.in ${pkgconfig_name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${pkgconfig_name}.pc" DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
endfunction()
install_pkgconfig(devarray "g++ and clang" -fopenmp -fopenmp)
list(JOIN DEVARRAY_NVCC_FLAGS " " nvcc_flags)
install_pkgconfig(devarray-cuda nvcc "${nvcc_flags}" "")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_FILE_NAME devarray-${PROJECT_VERSION})
  set(CPACK_PACKAGE_CONTACT "The devarray authors")
  set(CPACK_PACKAGE_DESCRIPTION "A header-only library. One source runs on NVIDIA GPUs or on the CPU.")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/\\.staged/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_NAME libdevarray-dev)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfftw3-dev, libopenblas-dev, liblapacke-dev, \
libboost-context-dev, libhwy-dev, libcairo2-dev, libzip-dev, libhdf5-dev, libpng-dev, libtiff-dev, \
libsndfile1-dev")
  include(CPack)
endif()
