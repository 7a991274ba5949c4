# What devarray's own tests and examples share. It is not installed.
get_target_property(chosen_backend devarray::devarray DEVARRAY_BACKEND)
set(DEVARRAY_TEST_BACKENDS "" CACHE STRING "Back ends of tests and examples (default: the chosen one)")
set(DEVARRAY_CUDA_RUNNER "" CACHE FILEPATH "A simulator that runs CUDA tests, as `runner program arguments`")
option(DEVARRAY_WERROR "Treat warnings in tests and examples as errors" OFF)

set(backends ${DEVARRAY_TEST_BACKENDS})
if(NOT backends)
  set(backends ${chosen_backend})
endif()
if(cuda IN_LIST backends)
  _devarray_require_backend(cuda)
  _devarray_set_cuda_defaults()
  enable_language(CUDA)
endif()
if(DEVARRAY_BUILD_TESTS)
  enable_testing()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND AND NOT MPIEXEC_PREFLAGS)
  execute_process(COMMAND "${MPIEXEC_EXECUTABLE}" --version OUTPUT_VARIABLE launcher ERROR_QUIET)
  if(launcher MATCHES "Open ?(MPI|RTE)")  # More ranks than cores, on this machine alone.
    set(MPIEXEC_PREFLAGS --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1
        --mca btl self,vader --mca oob_tcp_if_include lo)
  endif()
endif()

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(cxx_warnings -Wall -Wextra -Wconversion)
set(cuda_warnings -Xcompiler=-Wall,-Wextra,-Wconversion)
if(DEVARRAY_WERROR)
  list(APPEND cxx_warnings -Werror)
  list(APPEND cuda_warnings --Werror=all-warnings)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_warnings}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings}>")

foreach(backend IN LISTS backends)
  _devarray_add_precompiled(${backend})
endforeach()
if(DEVARRAY_CUDA_RUNNER AND TARGET devarray_cuda)  # A simulator reads only PTX.
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([0-9]+)$" "\\1-virtual" OUTPUT_VARIABLE ptx_only)
  set_target_properties(devarray_cuda PROPERTIES CUDA_ARCHITECTURES "${ptx_only}")
endif()

# devarray_leave_out(WHAT MISSING...) warns that something is not built, and adds a failing test.
function(devarray_leave_out what)
  list(JOIN ARGN ", " missing)
  set(complaint "devarray does not build ${what}, for want of: ${missing}. \
`./dev test` installs them, and docs/building.md names the packages.")
  message(WARNING "${complaint}")
  add_test(NAME ${what}/libraries COMMAND ${CMAKE_COMMAND} -E echo "${complaint}")
  set_tests_properties(${what}/libraries PROPERTIES WILL_FAIL ON)
  set_property(GLOBAL APPEND PROPERTY DEVARRAY_COMPLAINTS "${complaint}")
endfunction()

# Notes a program for ./dev, which builds and runs programs by kind.
function(devarray_list_program kind target)
  set_property(GLOBAL APPEND PROPERTY DEVARRAY_PROGRAMS "${kind} ${target} $<TARGET_FILE:${target}>")
endfunction()

# Writes that list as programs.txt. A build with no program fails, though it can still be installed.
function(devarray_finish_programs)
  get_property(programs GLOBAL PROPERTY DEVARRAY_PROGRAMS)
  get_property(complaints GLOBAL PROPERTY DEVARRAY_COMPLAINTS)
  if(NOT programs)
    add_custom_target(nothing_to_build ALL VERBATIM
      COMMAND ${CMAKE_COMMAND} -E echo "There is nothing to build." ${complaints}
      COMMAND ${CMAKE_COMMAND} -E false)
  endif()
  list(TRANSFORM programs APPEND "\n")
  list(JOIN programs "" programs)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT is_multi_config)
    file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/programs.txt" CONTENT "${programs}")
  endif()
endfunction()
cmake_language(DEFER CALL devarray_finish_programs)

# devarray_add_test(BACKEND NAME LABEL COMMAND...) registers BACKEND/NAME.
function(devarray_add_test backend name label)
  if(label STREQUAL "slow")  # Only `ctest -C slow` runs these.
    set(tier CONFIGURATIONS slow)
  endif()
  add_test(NAME ${backend}/${name} COMMAND ${ARGN} ${tier})
  # 77 is a simulator's way to say that it lacks something. Spinning threads slow parallel tests.
  set_tests_properties(${backend}/${name} PROPERTIES LABELS "${backend};${label}"
    SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

function(devarray_skip_test backend name label reason)
  devarray_add_test(${backend} ${name} "${label}" sh -c "echo '${reason}' && exit 77")
endfunction()

# The same as devarray_add_test, for a command that uses the device.
function(devarray_add_run backend name label)
  set(runner ${CMAKE_CROSSCOMPILING_EMULATOR})
  if(backend STREQUAL "cuda")
    set(runner ${DEVARRAY_CUDA_RUNNER})
  endif()
  devarray_add_test(${backend} ${name} "${label}" ${runner} ${ARGN})
endfunction()

# Sets `result` to the words that start a program on so many MPI ranks.
function(devarray_on_ranks result ranks)
  set(${result} "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} PARENT_SCOPE)
endfunction()

# The same as devarray_add_run, for MPI. A simulator gets two GPUs, for the ranks to choose from.
function(devarray_add_mpi_run backend name label)
  devarray_add_run(${backend} ${name} "${label}" ${ARGN})
  set_property(TEST ${backend}/${name} APPEND PROPERTY ENVIRONMENT CUDASIM_DEVICES=2 OMP_NUM_THREADS=1)
endfunction()
