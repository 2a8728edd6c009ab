// Running iree-compile for its dumps, and the compiler as a subject.
#ifndef PADCHECK_CHECK_COMPILE_COMPILER_H
#define PADCHECK_CHECK_COMPILE_COMPILER_H

#include "check/compile/history.h"
#include "check/support/command.h"
#include "padcheck/subject.h"

typedef struct pc_compilation {
  pc_command_result result; // Its error stream is the log.
  pc_compile_history history;
} pc_compilation;

typedef enum pc_dump_choice {
  PC_LAST_DUMPS,  // Each dispatch as it is before LLVM.
  PC_EVERY_DUMP,  // After each pass that changes something.
  PC_EVERY_START, // Before each pass. No history is read.
} pc_dump_choice;

// Compiles up to LLVM. The status is that of pc_run_compiler(), and `log_name` is for messages.
// Release the compilation whatever the status.
pc_status pc_compile(const pc_command *command, const char *source, pc_dump_choice dumps,
                     const char *log_name, pc_compilation *compilation, pc_diag *diag);
void pc_compilation_release(pc_compilation *compilation);

// Runs the function `name` of a compiled program, and answers as a subject does.
pc_status pc_run_compiled(const pc_program *program, const char *name, const pc_request *request,
                          pc_response *response, pc_diag *diag);

// It judges the last stage before LLVM, or nothing. The command's text must outlive it.
pc_status pc_open_compiler(const pc_command *command, pc_subject *subject, pc_diag *diag);

#endif
