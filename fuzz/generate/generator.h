// What the generators of each family share. They run under the arena's guard.
#ifndef PADCHECK_FUZZ_GENERATOR_H
#define PADCHECK_FUZZ_GENERATOR_H

#include "fuzz/fill.h"
#include "fuzz/generate/generate.h"
#include "interp/ir/build.h"

typedef struct pc_generator {
  pc_random *random;
  const pc_recipe *recipe;
  pc_case *generated;
  pc_arena *arena;
  pc_builder builder;
  pc_filler filler;
  pc_values results;
  int dynamic_percent; // How much of this case is left to run time.
  int64_t budget;      // About how many elements a result may have.
} pc_generator;

// A value, and the shape that it will have at run time.
typedef struct pc_shaped {
  pc_value *value;
  int rank;
  int64_t shape[PC_MAX_RANK];
} pc_shaped;

// Whether to take a corner that only kernels get.
bool pc_draw_corner(pc_generator *generator, int percent);
pc_dtype pc_draw_dtype(pc_generator *generator);
// Mostly small; or one under, at or one over a multiple of the 16-byte vector width.
int64_t pc_draw_extent(pc_generator *generator, pc_dtype dtype);
// 0 about half of the time.
int64_t pc_draw_padding(pc_generator *generator);
// Grows or shrinks the extents until their product is near the budget. `spared` may be -1, or one
// to leave alone if that can be done.
void pc_fit_budget(pc_generator *generator, int64_t *extents, int count, int spared);
// Rarely, makes one extent about 2^16 (a grid limit) and the others 1; or makes one 0.
void pc_maybe_make_extreme(pc_generator *generator, int64_t *extents, int count);

// A filled argument. A tensor's or memref's type may have dynamic extents.
pc_shaped pc_add_input(pc_generator *generator, pc_type_kind kind, pc_dtype dtype, int rank,
                       const int64_t *shape);
// The data of the argument added last.
const pc_view *pc_last_input(const pc_generator *generator);
// A constant or an argument.
pc_value *pc_add_scalar(pc_generator *generator, pc_dtype dtype, uint64_t bits);
pc_value *pc_add_pad_value(pc_generator *generator, pc_dtype dtype);
// Static, a constant op, or an argument.
pc_index pc_add_index(pc_generator *generator, int64_t value);
pc_indices pc_add_indices(pc_generator *generator, const int64_t *values, int count);
pc_shaped pc_add_empty(pc_generator *generator, pc_dtype dtype, int rank, const int64_t *shape);
pc_shaped pc_add_pad(pc_generator *generator, const pc_shaped *source, const int64_t *low,
                     const int64_t *high, pc_value *padding);
// An input of this shape in the end, some of whose border comes from a tensor.pad. Only the dims
// with a bit in `dims` are padded.
pc_shaped pc_add_padded_input(pc_generator *generator, pc_dtype dtype, int rank,
                              const int64_t *shape, unsigned dims, pc_value *padding);
void pc_add_result(pc_generator *generator, pc_value *value);

void pc_generate_im2col(pc_generator *generator);
void pc_generate_pad(pc_generator *generator);
void pc_generate_transfers(pc_generator *generator);
void pc_generate_conv(pc_generator *generator);

#endif
