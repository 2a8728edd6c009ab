// Lets data.py time each kind of generated data alone, which the C API has no call for.
#include "check/inputs/fill.h"

#define EXPORTED __attribute__((visibility("default")))

// Null past the last kind.
EXPORTED const char *bench_kind_name(int kind);
EXPORTED void bench_fill(int kind, const pc_view *view);

const char *bench_kind_name(int kind) {
  return kind <= PC_FILL_HIGHEST ? pc_fill_style_name((pc_fill_style)kind) : NULL;
}

// As for the first argument of a 3x3 convolution over 64 channels.
void bench_fill(int kind, const pc_view *view) {
  pc_filler filler = {(pc_fill_style)kind, 32, .random = pc_random_for(1, 0), .singled = 1,
                      .narrowed = 1U << PC_F16};
  pc_fit_filler(&filler, 576, 2, pc_dtype_precision(PC_F32));
  pc_fill(&filler, view);
}
