// What the tests share that hold a fast evaluator to its plain definition in interp/ops/origin.h.
// They draw their own attributes, apart from the fuzzer's generator, and many of them are wrong.
#ifndef PADCHECK_TESTS_INTERP_DEFINITIONS_H
#define PADCHECK_TESTS_INTERP_DEFINITIONS_H

#include "interp/ops/origin.h"
#include "tests/support/programs.h"

// Enough bytes for three threads to have a share, which then rarely divides the work evenly.
enum { LARGE_BYTES = 400 << 10 };
void use_three_threads(void);
#define DEFINITION_SUITE(name) TestSuite(name, .init = use_three_threads, .timeout = 120)

// One of each size.
pc_dtype draw_dtype(pc_random *random);
// Appends an input like `like` with random bits. Now and then some or all of it is undefined.
void add_input(pc_random *random, const pc_view *like, pc_tensors *inputs);
pc_scalar element_at(const pc_tensor *tensor, const int64_t *position);

const char *list_text(const int64_t *values, int count);
const char *dims_text(const int *dims, int count);
// "tensor<2x3xf32>"
const char *type_text(const char *kind, const pc_view *view);

typedef pc_origin origin_function(const void *op, const int64_t *position);

// How many programs were defined, how many were not, and how many elements were of each origin.
typedef struct outcomes {
  int defined, undefined;
  int64_t by_origin[PC_BAD_COORDINATE + 1];
} outcomes;

// Whether the op is defined at every position. Checks that `status` says the same, and that an
// error names a position at which the definition does fail.
bool check_definedness(pc_status status, origin_function *origin_of, const void *op,
                       const pc_view *positions, outcomes *seen);
// Runs `text`, whose first two inputs are the source and the padding, and checks all of the above
// and every element of its result.
void check_gather(const char *text, const pc_tensors *inputs, origin_function *origin_of,
                  const void *op, const pc_view *result, outcomes *seen);

#endif
