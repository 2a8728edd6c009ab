# scripts/test puts a Python that has pytest on PATH. scripts/check-wheel runs the tests that need
# PyTorch or JAX.
if(NOT PADCHECK_PYTHON)
  return()
endif()
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
if(PADCHECK_SANITIZE)
  # Python is not built with the sanitizer, and does not free all that it has.
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment LD_PRELOAD=${runtime} ASAN_OPTIONS=detect_leaks=0:abort_on_error=1 PYTHONMALLOC=malloc)
  # These start many Pythons, wait, or ask thousands of questions, which is too slow with it.
  set(selection -k "not (test_isolation or test_scripts or hang_when or declining)")
endif()
add_test(NAME python COMMAND ${CMAKE_COMMAND} -E env ${environment}
                             python3 -m pytest -q -rs -p no:cacheprovider ${selection}
                             ${CMAKE_CURRENT_SOURCE_DIR})
# It is long and has one thread, so it starts first.
set_tests_properties(python PROPERTIES TIMEOUT 600 COST 100)
