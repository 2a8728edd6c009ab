// The C API: parse a program, run a function, read and write tensors. docs/c-api.md has an example.
//
// No function exits or prints, and the limits below are the only global state. A function that
// fails fills `diag` and leaves nothing to free. Any may be called from several threads at once,
// which may share programs and input tensors; a backend serves one thread at a time.
#ifndef PADCHECK_PADCHECK_H
#define PADCHECK_PADCHECK_H

#include "padcheck/backend.h"
#include "padcheck/types.h"

PC_BEGIN_API

// The instruction set of the loops that this processor gets: "avx512", "avx2" or "portable".
const char *pc_instruction_set(void);

// ---- Limits

// Past one of these, a function returns PC_LIMIT. Like resource limits they belong to the process,
// and so does the count of the memory in use; all are atomics. docs/semantics.md has the defaults.
typedef struct pc_limits {
  int64_t rank;         // It can only be lowered: PC_MAX_RANK is part of the ABI.
  int64_t nesting;      // Of regions, types, attributes and expressions; and of calls.
  int64_t tensor_bytes; // Of one tensor.
  int64_t memory_bytes; // Of all the tensors and programs that are held at once.
  int64_t steps;        // Of one run of a function. A step is about one scalar op.
} pc_limits;

void pc_get_limits(pc_limits *limits);
// Sets all of them, so start from pc_get_limits(). If one is out of range, none is changed.
pc_status pc_set_limits(const pc_limits *limits, pc_diag *diag);

// ---- Tensors

// Scalars have rank 0. With a null `storage` the tensor borrows `view.data`, so
// `(pc_tensor){.view = view}` passes the caller's own memory without a copy.
typedef struct pc_tensor {
  pc_view view;
  struct pc_storage *storage;
} pc_tensor;

// A dense row-major tensor whose elements the caller then writes.
pc_status pc_tensor_create(pc_dtype dtype, int rank, const int64_t *shape, pc_tensor *tensor,
                           pc_diag *diag);
// Frees what the tensor owns and zeroes it. A zeroed tensor may be released again.
void pc_tensor_release(pc_tensor *tensor);
int64_t pc_tensor_count(const pc_tensor *tensor);
// How many elements are undefined. If any is, `first` (which may be null) gets its position.
int64_t pc_tensor_count_undefined(const pc_tensor *tensor, int64_t *first);

// Reads "@x.npy", "2x3xf32=1 2 3 4 5 6", "2x3xf32=0", "2x3xbf16=@x.bin" or "5". Where the text does
// not say, the element type is `dtype`; where it does, it must fit `dtype`.
pc_status pc_tensor_parse(const char *text, pc_dtype dtype, pc_tensor *tensor, pc_diag *diag);
// Reads the array `name` of a .npz or .safetensors file; with a null `name`, its only one.
pc_status pc_tensor_load(const char *path, const char *name, pc_dtype dtype, pc_tensor *tensor,
                         pc_diag *diag);
// Writes NumPy's format if `path` ends in ".npy", else raw bytes; whole or not at all.
// A tensor with undefined elements is PC_UNDEFINED.
pc_status pc_tensor_save(const pc_tensor *tensor, const char *path, pc_diag *diag);

// ---- Programs

typedef struct pc_program pc_program;
typedef struct pc_function pc_function;

// Parses and verifies MLIR text, which is copied. `name` stands in messages. A function that uses
// something unsupported is no error here: it is refused when it is looked up.
pc_status pc_program_parse(const char *name, const char *text, size_t length, pc_program **program,
                           pc_diag *diag);
// The same for a file; "-" is standard input.
pc_status pc_program_load(const char *path, pc_program **program, pc_diag *diag);
void pc_program_free(pc_program *program);

typedef enum pc_syntax_form { PC_CUSTOM_SYNTAX, PC_GENERIC_SYNTAX } pc_syntax_form;
// The caller frees `*text` with free().
pc_status pc_program_print(const pc_program *program, pc_syntax_form form, char **text,
                           pc_diag *diag);

// A null `name` means the only function, or else "main". The function lives as long as the program.
pc_status pc_program_function(const pc_program *program, const char *name,
                              const pc_function **function, pc_diag *diag);
int pc_function_input_count(const pc_function *function);
pc_dtype pc_function_input_dtype(const pc_function *function, int index);
// The function's results, then the final contents of each memref argument.
int pc_function_output_count(const pc_function *function);

// ---- Running

typedef struct pc_run_report {
  int64_t backend_ops;       // Ops that the backend ran.
  int64_t declined_ops;      // Ops of a backend's kinds that the interpreter had to run for it.
  char declined_reason[256]; // Why, for the first that is no pad, or else the first.
  int64_t inexact_sums;      // Floating-point contractions whose result depends on the order.
  int64_t computed_nans;     // NaNs that came out of arithmetic, whose bits nothing fixes.
  int64_t broken_bounds;     // Coordinates past the outer bound of an affine index op.
} pc_run_report;

// Runs `function` on the interpreter, or with a non-null `backend` on its kernels. Inputs are not
// changed. `outputs` has room for pc_function_output_count() tensors, which come back dense and
// are the caller's to release. They may hold undefined elements: see pc_tensor_count_undefined().
// `report` may be null.
pc_status pc_run(const pc_function *function, const pc_backend *backend, const pc_tensor *inputs,
                 int input_count, pc_tensor *outputs, pc_run_report *report, pc_diag *diag);
// The same into the caller's memory, which saves allocating and faulting in large results. Each
// view has its output's type and shape, and overlaps no input, no other output and not itself.
// An undefined element is PC_UNDEFINED. After a failure the views may hold anything.
pc_status pc_run_to(const pc_function *function, const pc_backend *backend, const pc_tensor *inputs,
                    int input_count, const pc_view *outputs, int output_count,
                    pc_run_report *report, pc_diag *diag);

PC_END_API

#endif
