# The printer for gdb, on a program that gdb runs.
find_program(DEVARRAY_GDB gdb)
find_package(Python3 QUIET)

foreach(backend IN LISTS backends)
  if(NOT DEVARRAY_GDB OR NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
    devarray_skip_test(${backend} debugger debugger "it needs gdb and Python")
    continue()
  endif()
  add_test_program(debugged_${backend} ${backend} debugger/program.cpp)
  target_compile_options(debugged_${backend} PRIVATE -g -O0)
  devarray_add_run(${backend} debugger debugger "${Python3_EXECUTABLE}" -B
    "${CMAKE_CURRENT_LIST_DIR}/check.py" "${DEVARRAY_GDB}" $<TARGET_FILE:debugged_${backend}> ${backend})
endforeach()
