// Which input dim each entry of an im2col's output_sizes moves along, and which positions are live.
#include "gpu/lower/im2col_walk.h"

static int index_in(const pc_attr *list, int64_t item) {
  for (int i = 0; i < list->count; i++)
    if (list->ints[i] == item)
      return i;
  return -1;
}

static int64_t read_step(const pc_rewriter *rewriter, const pc_op *op, const char *name, int i) {
  int64_t step = pc_op_ints(op, name)->ints[i];
  if (step < 0 || !pc_within_index_limit(step))
    pc_refuse(rewriter, "its %s must lie between 0 and 2^60", name);
  return step;
}

static void plan_indices(const pc_rewriter *rewriter, const pc_op *op, pc_walk_index *indices) {
  const pc_attr *batch_pos = pc_op_ints(op, "batch_pos"), *m_pos = pc_op_ints(op, "m_pos"),
                *k_pos = pc_op_ints(op, "k_pos"), *k_perm = pc_op_ints(op, "input_k_perm");
  for (int i = 0; i < batch_pos->count; i++)
    *indices++ = (pc_walk_index){(int)batch_pos->ints[i], 1};
  for (int i = 0; i < m_pos->count; i++)
    *indices++ = (pc_walk_index){(int)m_pos->ints[i], read_step(rewriter, op, "strides", i)};

  // The i-th M dim in ascending order gives the window offset of m_pos[i], which is another dim if
  // m_pos is not sorted. Channels go to k_pos in the same way.
  int windows = 0, channels = 0;
  for (int d = 0; d < pc_operand_type(op, PC_IM2COL_INPUT)->rank; d++) {
    if (index_in(batch_pos, d) >= 0)
      continue;
    pc_walk_index *index = &indices[index_in(k_perm, windows + channels)];
    if (index_in(m_pos, d) >= 0) {
      index->step = read_step(rewriter, op, "dilations", windows);
      index->input_dim = (int)m_pos->ints[windows++];
    } else {
      *index = (pc_walk_index){(int)k_pos->ints[channels++], 1};
    }
  }
}

static void plan_dim(pc_rewriter *rewriter, pc_walk *walk, int a) {
  const pc_im2col *im2col = &walk->im2col;
  const pc_attr *const *lists = pc_op_attr(im2col->op, "static_output_sizes")->items;
  pc_walk_dim *dim = &walk->dims[a];
  int64_t canonical = pc_op_ints(im2col->op, "output_perm")->ints[a];
  for (int c = 0; c < canonical; c++)
    dim->first_index += lists[c]->count;
  dim->index_count = lists[canonical]->count;

  dim->extent = pc_emit_extent(rewriter, im2col->output, a);
  dim->live_begin = pc_emit_positive_part(rewriter, im2col->output_pads.low[a]);
  pc_index_expr high = pc_emit_positive_part(rewriter, im2col->output_pads.high[a]);
  dim->live_end = pc_subtract(dim->extent, high);
  pc_require_less(rewriter, &walk->has_live_position, dim->live_begin, dim->live_end);
}

pc_walk pc_plan_walk(pc_rewriter *rewriter, const pc_op *op) {
  pc_walk walk = {.im2col = pc_read_im2col(rewriter, op)};
  walk.rank = walk.im2col.output->type->rank;
  plan_indices(rewriter, op, walk.indices);
  for (int a = 0; a < walk.rank; a++)
    plan_dim(rewriter, &walk, a);
  // No index lies within a size of 0, so a defined op that has one has no live position.
  int count = pc_read_exprs(op, PC_IM2COL_OUTPUT_SIZES, "static_output_sizes", walk.basis);
  for (int i = 0; i < count; i++)
    walk.has_live_position.never_holds |= !pc_may_be_positive(rewriter, walk.basis[i]);
  return walk;
}
