// The whole program at each dump of an iree-compile log.
//
// A dump may show only a function or an executable, and once a dispatch is in LLVM padcheck cannot
// run it. So the program is kept as its top-level ops, each in its latest form before LLVM, and a
// dump replaces those that it shows.
#ifndef PADCHECK_CHECK_COMPILE_HISTORY_H
#define PADCHECK_CHECK_COMPILE_HISTORY_H

#include "check/diff/dump.h"
#include "padcheck/padcheck.h"

// One form of a top-level op: a global, an initializer, a function or an executable.
typedef struct pc_part {
  pc_span name, text; // The text names no alias.
  int dump;           // The number of the one that made it so.
  int line_count;
  const int *lines; // Where in the log each of its lines is from.
} pc_part;

// A dump that changed the program.
typedef struct pc_stage {
  pc_dump_section dump;
  pc_span changed; // The name of the part, if it changed only one.
  int part_count;
  const pc_part **parts;
} pc_stage;

typedef struct pc_compile_history {
  pc_arena arena;
  const char *name;
  int stage_count;
  pc_stage *stages;
  // Why the last stage is not the last form of every dispatch before LLVM; or empty.
  pc_diag gap;
} pc_compile_history;

// Whether the log starts where iree-compile does, and has no pass that fails.
bool pc_is_compile_log(const char *log);

// `output` is what the compiler printed after the log, or null. The history borrows all three
// texts. Release it whatever the status.
pc_status pc_read_history(const char *name, const char *log, const char *output,
                          pc_compile_history *history, pc_diag *diag);
void pc_history_release(pc_compile_history *history);

// The program at a stage. Messages give lines of the log, unless the text is wanted too: then they
// give its lines, and the caller frees it.
pc_status pc_stage_program(const pc_compile_history *history, int stage, pc_program **program,
                           char **text, pc_diag *diag);

#endif
