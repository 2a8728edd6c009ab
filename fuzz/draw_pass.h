// Choosing a rewrite for a generated program.
#ifndef PADCHECK_FUZZ_DRAW_PASS_H
#define PADCHECK_FUZZ_DRAW_PASS_H

#include "fuzz/random.h"
#include "gpu/lower/passes.h"

typedef struct pc_drawn_pass {
  pc_pass pass;
  char spec[200]; // "tile=2,0,8"
} pc_drawn_pass;

// Draws a pass that has an op to work on in `function`, with arguments that mostly suit that op.
// False if there is none.
bool pc_draw_pass(pc_random *random, const pc_function *function, pc_drawn_pass *drawn);

#endif
