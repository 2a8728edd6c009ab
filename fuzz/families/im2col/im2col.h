// iree_linalg_ext.im2col. A position in a canonical result dim is delinearized by that dim's
// output_sizes, which gives an index for each size. An "entry" is a place in those lists, end to
// end.
#ifndef PADCHECK_FUZZ_FAMILIES_IM2COL_IM2COL_H
#define PADCHECK_FUZZ_FAMILIES_IM2COL_IM2COL_H

#include "fuzz/families/family.h"

typedef struct pc_im2col_spec {
  pc_numbers batch_pos, m_pos, k_pos, k_perm, output_perm;
  pc_numbers strides, dilations;
  pc_numbers kernel_size; // Only its forms are free.
  // For each delinearized index.
  pc_numbers sizes, starts;
  // For each canonical dim. The forms of `lengths` are those of the offsets, and a length below 1
  // makes a tile that is all padding.
  pc_numbers size_counts, lengths, output_low, output_high;
  // For each input dim. `slack` is how far the padded input goes past what the op can reach.
  pc_numbers slack, input_low, input_high;
  bool has_input_padding, has_output_padding, has_pad_value;
} pc_im2col_spec;
PC_DEFINE_OP_ACCESSOR(pc_im2col_of, pc_im2col_spec);

// Which entry is the window offset or the channel of an input dim; for a batch dim, its coordinate.
int pc_inner_entry(const pc_im2col_spec *op, int dim);
// How many positions of the padded input dim the whole op spans.
int64_t pc_im2col_reach(const pc_im2col_spec *op, int dim);
// Where the tile starts in a canonical dim, and how many positions it has before padding.
void pc_im2col_tile(const pc_im2col_spec *op, int dim, int64_t *start, int64_t *count);
pc_number_lists pc_im2col_dynamic_lists(pc_im2col_spec *op);

void pc_draw_im2col(pc_generator *generator);
pc_value *pc_im2col_to_ir(pc_emitter *emitter, const pc_step *step);
bool pc_im2col_from_ir(pc_lifter *lifter, const pc_op *op);
void pc_simplify_im2col(const pc_drafts *drafts, int index);
void pc_reorder_im2col(const pc_drafts *drafts, int index);
void pc_drop_im2col_dims(const pc_drafts *drafts, int index);
void pc_cut_im2col_tiles(const pc_drafts *drafts, int index);

#endif
