// Choosing a rewrite for a generated program, and spelling rewrites as `padcheck opt` takes them.
#ifndef PADCHECK_FUZZ_RUNNER_DRAW_PASS_H
#define PADCHECK_FUZZ_RUNNER_DRAW_PASS_H

#include "fuzz/families/spec.h"
#include "gpu/lower/passes.h"

#define PC_MAX_PASSES 4

typedef struct pc_pass_use {
  pc_pass pass;
  bool flattens;
  pc_numbers sizes;
} pc_pass_use;

typedef struct pc_pass_list {
  int count;
  pc_pass_use items[PC_MAX_PASSES];
} pc_pass_list;

// Draws a pass that has an op to work on in `function`, with arguments that mostly suit that op.
// False if there is none.
bool pc_draw_pass(pc_random *random, const pc_function *function, pc_pass_use *drawn);

typedef struct pc_pass_text {
  char text[PC_MAX_PASSES * 210];
} pc_pass_text;
// "tile=2,0,8"
pc_pass_text pc_format_pass(const pc_pass_use *use);
// "--pass=fold-pads --pass=tile=2,0,8"
pc_pass_text pc_format_passes(const pc_pass_list *passes);
// The reverse.
pc_status pc_parse_passes(const char *text, pc_pass_list *passes, pc_diag *diag);

#endif
