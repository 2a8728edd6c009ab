# One Criterion program from every .c file in the calling folder.
function(padcheck_add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE PkgConfig::CRITERION ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
  # Criterion itself lets leaks, UBSan findings and an empty suite pass. The leak checker guesses the
  # size of a library's thread-local block, and crashes now and then if it is left to.
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT ASAN_OPTIONS=abort_on_error=1:intercept_tls_get_addr=0
    FAIL_REGULAR_EXPRESSION "Tested: 0 ;LeakSanitizer;runtime error:"
    TIMEOUT 600)
endfunction()

add_subdirectory(support)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/support/CMakeLists.txt$")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
