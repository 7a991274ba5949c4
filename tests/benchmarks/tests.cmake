# The benchmarks' harness, and a few of their rows at the smallest size. The Python has NumPy.
set(python "${DEVARRAY_NANOBIND_PYTHON}" -B)
set(suite "${PROJECT_SOURCE_DIR}/benchmarks/suite")
foreach(name supervisor table)
  devarray_add_test(host benchmarks/${name} benchmark ${python} "${CMAKE_CURRENT_LIST_DIR}/${name}_test.py")
endforeach()

set(rows "^(Thomas|one mask)")
set(folder "${CMAKE_CURRENT_BINARY_DIR}/few_rows")
file(GLOB generators "${suite}/*.py" "${suite}/../tables/*.py" "${suite}/../programs/*.hpp")
add_custom_command(OUTPUT "${folder}/natural_0.cpp" DEPENDS ${generators} VERBATIM
  COMMAND ${python} "${suite}/generate.py" "${folder}" --only "${rows}")
add_test_program(few_rows_host host "${folder}/natural_0.cpp")
target_sources(few_rows_host PRIVATE "${suite}/bridge.cpp")
target_include_directories(few_rows_host PRIVATE "${suite}" "${suite}/../programs")
set_target_properties(few_rows_host PROPERTIES OUTPUT_NAME table_jobs RUNTIME_OUTPUT_DIRECTORY "${folder}")
devarray_add_test(host benchmarks/few_rows benchmark
  ${python} "${suite}/run.py" host "${folder}" --no-build --only "${rows}" --log2-size 12 --seconds 0)
