// Parsing, generating, running and comparing, for tests in which each of these must succeed.
#ifndef PADCHECK_TESTS_SUPPORT_PROGRAMS_H
#define PADCHECK_TESTS_SUPPORT_PROGRAMS_H

#include "fuzz/families/generate.h"
#include "tests/support/check.h"

// The text becomes the test's subject.
pc_program *parse_program(const char *text);
const pc_function *main_function(const pc_program *program);
const char *program_text(const pc_program *program, pc_syntax_form form);
const char *file_text(const char *path);

// Case `index` of `seed`, as a campaign would make it.
pc_case generate_case(uint64_t seed, int index, unsigned families, pc_audience audience);

// With a null `backend`, on the interpreter. `report` may be null.
pc_tensors run_function(const pc_function *function, const pc_backend *backend,
                        const pc_tensors *inputs, pc_run_report *report);
// Parses `text` and runs it on the interpreter; `outputs` is to be released whatever the status.
pc_status run_text(const char *text, const pc_tensors *inputs, pc_tensors *outputs);

// "2x2xi8=[1 2][3 ?]"
const char *tensor_text(const pc_tensor *tensor);
// FOLDER/STEM0.npy and on, with the element types of `like`.
pc_tensors load_tensors(const char *folder, const char *stem, const pc_tensors *like);
pc_tensors load_inputs(const char *folder, const pc_function *function);
// One value for each of the function's inputs.
pc_tensors parse_inputs(const pc_function *function, const char *const *values);

// Undefined elements must be the same ones, and all others must have the same bits.
void check_same_element(pc_scalar actual, pc_scalar expected, const int64_t *position, int rank);
void check_same_tensors(const pc_tensors *actual, const pc_tensors *expected);

#endif
