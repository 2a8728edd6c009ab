// A subject is the code under test: one callback that runs a case and gives its outputs.
#ifndef PADCHECK_SUBJECT_H
#define PADCHECK_SUBJECT_H

#include "padcheck/padcheck.h"

PC_BEGIN_API

// The case to run. All of it is borrowed for the call, and must not be changed.
typedef struct pc_request {
  const pc_function *function;
  const pc_tensor *inputs;
  int input_count;
  const char *text;   // The program as a file has it, or null: see pc_case_text().
  uint64_t placement; // Fixes a backend's misaligned, strided views; 0 for dense ones.
} pc_request;

// The function as MLIR under the name "main", with those that it calls. The caller frees `*text`
// with free().
pc_status pc_case_text(const pc_function *function, char **text, pc_diag *diag);

// Whether a case was judged, or why not.
typedef enum pc_outcome {
  PC_JUDGED,
  PC_REFUSED,    // The subject does not take such a case.
  PC_UNCHANGED,  // A compiler gave the program back as it was.
  PC_UNREADABLE, // padcheck cannot run what the subject made of it.
} pc_outcome;

// What the subject gives. padcheck releases the tensors and frees `text`, whatever the status.
typedef struct pc_response {
  // Each arrives with the type and shape that it should have, and no data. Call
  // pc_allocate_outputs() and write to them, or put in tensors of your own, with any strides.
  // Memory that they borrow must last until the subject is run again or closed.
  pc_tensor *outputs;
  int output_count;
  pc_outcome outcome;   // With PC_UNSUPPORTED. It arrives as PC_REFUSED.
  bool is_invalid;      // With PC_WRONG: the output is malformed, where else the subject faulted.
  pc_run_report report; // Of a backend.
  char *text;           // What a compiler made of the program, from malloc(); may stay null.
} pc_response;

// Gives each output dense memory, filled with a pattern that shows where nothing was written.
pc_status pc_allocate_outputs(pc_response *response, pc_diag *diag);

typedef enum pc_subject_kind {
  PC_SUBJECT_CALLBACK,
  PC_SUBJECT_BACKEND, // The interpreter, with or without a backend's kernels.
  PC_SUBJECT_OPT,     // A command that reads a module and prints it transformed.
  PC_SUBJECT_EXEC,    // A command that runs a case folder.
  PC_SUBJECT_COMPILE, // An iree-compile command. What it makes is run as it is before LLVM.
} pc_subject_kind;

// `run` answers PC_OK for outputs, or fills `diag`. PC_WRONG, PC_CRASHED, PC_HUNG and PC_UNDEFINED
// are findings. PC_UNSUPPORTED and PC_LIMIT leave this case unjudged, and any other status ends the
// whole run. One thread at a time uses a subject.
typedef struct pc_subject pc_subject;
struct pc_subject {
  const char *name;
  void *state;
  pc_status (*run)(const pc_subject *self, const pc_request *request, pc_response *response,
                   pc_diag *diag);
  void (*close)(pc_subject *self); // May be null.

  // Leave these zero in a subject of your own.
  pc_subject_kind kind;
  const pc_backend *backend; // Whose kernels run, or null.
  bool tries_rewrites;       // Whether fuzzing also tries padcheck's own passes on each case.

  unsigned math; // What it may do, as pc_math bits. Set it in a subject of any kind.

  // Leave these zero too.
  struct pc_second_run *second_run;
  bool gets_decoys;
};

// These two borrow their arguments and need no closing.

// The interpreter on `function` in place of the case's; with null, on the case's own. A tensor
// argument may have become a memref.
pc_subject pc_function_subject(const pc_function *function);
// The same, but with `backend`'s kernels unless it is null.
pc_subject pc_backend_subject(const pc_backend *backend, const pc_function *function);

// Opens what --backend, --opt, --exec or --compile would. A plugin runs in a process of its own,
// for which `host` is the path of the padcheck program; else it may be null. `seconds` is the limit
// for one run of a command or one op of a plugin. The texts must outlive the subject, and so must
// the calling thread.
pc_status pc_load_subject(pc_subject_kind kind, const char *name, const char *host, double seconds,
                          pc_subject *subject, pc_diag *diag);

// Calls `close` and zeroes the subject. A zeroed subject may be closed.
void pc_close_subject(pc_subject *subject);

PC_END_API

#endif
