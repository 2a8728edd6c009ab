#include "fuzz/draw_pass.h"

bool pc_draw_pass(pc_random *random, const pc_function *function, pc_drawn_pass *drawn) {
  (void)random, (void)function, (void)drawn;
  return false;
}
