add_library(padcheck_test_support STATIC check.c programs.c shell.c)
target_link_libraries(padcheck_test_support PUBLIC padcheck_fuzz PkgConfig::CRITERION)
target_compile_definitions(padcheck_test_support PUBLIC
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
