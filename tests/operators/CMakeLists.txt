add_library(padcheck_naive_operators OBJECT kernels/col2im.c kernels/pad.c kernels/pool.c)

padcheck_add_suite(operators padcheck_test_support padcheck_naive_operators)
