padcheck_add_suite(verdicts padcheck_test_support)
target_sources(test_verdicts PRIVATE ../peers/peers.c)
target_compile_definitions(test_verdicts PRIVATE IS_SANITIZED=$<BOOL:${PADCHECK_SANITIZE}>)
add_dependencies(test_verdicts padcheck)
