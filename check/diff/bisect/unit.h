// A dumped function together with all that it calls, as they stood at one dump.
#ifndef PADCHECK_CHECK_DIFF_BISECT_UNIT_H
#define PADCHECK_CHECK_DIFF_BISECT_UNIT_H

#include "check/diff/bisect/history.h"
#include "interp/ir/ir.h"

typedef struct pc_unit {
  pc_arena arena;
  int count;
  pc_dumped_symbol **symbols; // The function comes first.
  bool is_whole;              // All that they name is there, and in the function's own dump.
  pc_program *program;
  const pc_function *function;
} pc_unit;

// Lists the symbols. `mark` must be new, and above 0. Release the unit whatever the status.
pc_status pc_gather_unit(const pc_histories *histories, const pc_history *history, int dump,
                         int mark, pc_unit *unit, pc_diag *diag);
bool pc_units_have_same_text(const pc_unit *a, const pc_unit *b);
// Sets the last two members. Messages give places in the log, which has this name.
pc_status pc_parse_unit(pc_unit *unit, const char *log_name, pc_diag *diag);
void pc_release_unit(pc_unit *unit);

// Whether padcheck's parser, which gave this answer, has shown that a dump does not verify.
// `is_whole` is as above.
bool pc_shows_invalid_ir(pc_status status, const pc_diag *reason, bool is_whole);

#endif
