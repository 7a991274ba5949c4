# HDF5, images and sound: one program, which also writes the files that Python's libraries check.
set(DEVARRAY_PEERS_PYTHON "" CACHE FILEPATH "A Python with h5py, Pillow, SciPy and tifffile, to check files and examples")

foreach(backend IN LISTS backends)
  if(formats_missing)
    list(JOIN formats_missing ", " wanted)
    devarray_skip_test(${backend} formats unit "it needs ${wanted}")
    continue()
  endif()
  set(sources formats/hdf5_test.cpp formats/imageio_test.cpp formats/wav_test.cpp)
  add_unit_tests(${backend} formats -Og ${sources})
endforeach()

if(host IN_LIST backends AND DEVARRAY_PEERS_PYTHON AND NOT formats_missing)
  target_sources(formats_host PRIVATE formats/peer_files.cpp)
  devarray_add_test(host formats/peers "unit;formats_host" "${DEVARRAY_PEERS_PYTHON}" -B
    "${CMAKE_CURRENT_LIST_DIR}/peers.py" $<TARGET_FILE:formats_host>)
endif()
