// What the generators of each family share. They run under the arena's guard.
//
// Half of the cases have a focus: one trait, drawn evenly from those of their family, that they are
// made to have. So the rarest edge gets its share, while all else about the case stays random. A
// quarter have round sizes and few complications. See focus.c.
#ifndef PADCHECK_FUZZ_FAMILIES_GENERATOR_H
#define PADCHECK_FUZZ_FAMILIES_GENERATOR_H

#include "fuzz/families/generate.h"

struct pc_generator {
  pc_random *random;
  const pc_recipe *recipe;
  pc_arena *arena;
  pc_case_spec *spec;
  pc_trait focus;            // PC_TRAIT_COUNT for none.
  int dynamic_percent;       // How much of this case is left to run time.
  int64_t budget;            // About how many elements a result may have.
  uint64_t avoided;          // Traits that this case goes without, as if the backend lacked them.
  int64_t quantum;           // What rows, tiles and vectors are mostly multiples of; or 0.
  pc_long_dim long_dim;      // If the focus is PC_LONG_DIMS,
  int64_t long_extent;       // and about 2^16, which is a grid's limit.
  const pc_problem *problem; // What the case is, or takes its sizes from; or null.
  const pc_clause *clause;   // Of that problem.
};

// Those of the recipe's families that it can have cases of.
unsigned pc_drawn_families(const pc_recipe *recipe);

// Chooses the case's family, and what it is about.
pc_family pc_draw_focus(pc_generator *generator);

bool pc_allows(const pc_generator *generator, pc_trait trait);
// Whether to go for a trait: never if the backend lacks it, and always if it is the focus.
bool pc_draw_trait(pc_generator *generator, pc_trait trait, int percent);
// Whether to take a corner that only kernels get.
bool pc_draw_corner(pc_generator *generator, int percent);
// Both at once.
bool pc_draw_corner_trait(pc_generator *generator, pc_trait trait, int percent);

pc_dtype pc_draw_dtype(pc_generator *generator);
// Mostly up to `usual`, and at least 1.
int pc_draw_rank(pc_generator *generator, int usual);
// Mostly small; or one under, at or one over a multiple of the 16-byte vector width.
int64_t pc_draw_extent(pc_generator *generator, pc_dtype dtype);
// 0 about half of the time.
int64_t pc_draw_padding(pc_generator *generator);
// Divides `padded` positions between two sides and what lies between them.
void pc_draw_sides(pc_generator *generator, int64_t padded, int64_t *low, int64_t *high);
// A stride or a dilation.
int64_t pc_draw_step(pc_generator *generator, pc_trait trait, int percent);
// How far an input goes past what its op reaches; `stride` is 1 where there is none.
int64_t pc_draw_slack(pc_generator *generator, int64_t stride);
// Grows or shrinks the extents until their product is near `budget`. `row` may be -1, or the
// innermost extent of the input, which is left alone if that can be done.
void pc_fit_budget(pc_generator *generator, pc_dtype dtype, int64_t budget, int64_t *extents,
                   int count, int row);
// Mostly rounds down to the case's quantum, where that leaves something.
int64_t pc_draw_rounding(pc_generator *generator, int64_t extent);
// In a case about a long dim, makes that entry long and the others 1. Else rarely makes one 0.
void pc_maybe_make_extreme(pc_generator *generator, int64_t *extents, int count, int long_entry);
// That entry, of a plain tensor's shape.
int pc_long_entry(const pc_generator *generator, int rank);
// Rarely, makes the taps of a window number over 1024.
bool pc_maybe_draw_many_taps(pc_generator *generator, int64_t *taps, int count);

pc_numbers pc_draw_permutation(pc_generator *generator, int count);
// Leaves some of the numbers to run time.
void pc_draw_forms(pc_generator *generator, pc_numbers *numbers);
void pc_draw_list_forms(pc_generator *generator, pc_number_lists lists);
pc_form pc_draw_scalar_form(pc_generator *generator);
pc_pad_value pc_draw_pad_value(pc_generator *generator, pc_dtype dtype);

// Gives the new step's index.
int pc_add_input(pc_generator *generator, pc_dtype dtype, const pc_numbers *shape);

#endif
