// conv-to-im2col: the image becomes a tensor of [batch and groups..., M..., K], which is contracted
// with the filter over K. K runs in the filter's order, so that the filter need only be collapsed.
#include "gpu/lower/conv_op.h"
#include "gpu/lower/emit/reshape.h"
#include "gpu/lower/rewrites.h"

typedef struct axis_list {
  int count;
  const pc_conv_axis *items[PC_MAX_RANK];
} axis_list;

typedef struct layout {
  axis_list batch, spatial, channel; // In the image's order.
  axis_list reduced;                 // Windows and channels, in the filter's order.
  int m_rank;                        // How many result dims the spatial axes make.
} layout;

static layout sort_axes(const pc_conv *conv, bool flatten) {
  layout axes = {0};
  const pc_conv_axis *end = conv->form.axes + conv->form.axis_count;
  for (const pc_conv_axis *axis = conv->form.axes; axis < end; axis++) {
    axis_list *list = axis->role == PC_ROLE_SPATIAL   ? &axes.spatial
                      : axis->role == PC_ROLE_CHANNEL ? &axes.channel
                                                      : &axes.batch;
    if (axis->role != PC_ROLE_FEATURE)
      list->items[list->count++] = axis;
  }
  for (int d = 0; d < PC_MAX_RANK; d++)
    for (const pc_conv_axis *axis = conv->form.axes; axis < end; axis++)
      if (axis->dims[PC_CONV_FILTER] == d &&
          (axis->role == PC_ROLE_SPATIAL || axis->role == PC_ROLE_CHANNEL))
        axes.reduced.items[axes.reduced.count++] = axis;
  axes.m_rank = flatten ? 1 : axes.spatial.count;
  return axes;
}

static pc_dim_list dims_in(const axis_list *axes, int operand) {
  pc_dim_list dims = {.count = axes->count};
  for (int i = 0; i < axes->count; i++)
    dims.items[i] = axes->items[i]->dims[operand];
  return dims;
}

static void set_ints(pc_arena *arena, pc_op *op, const char *name, const int64_t *ints, int count) {
  pc_attrs_set(arena, &op->attrs, name, pc_attr_ints(arena, ints, count));
}

static void set_positions(pc_arena *arena, pc_op *op, const char *name, const axis_list *axes) {
  int64_t dims[PC_MAX_RANK];
  for (int i = 0; i < axes->count; i++)
    dims[i] = axes->items[i]->dims[PC_CONV_IMAGE];
  set_ints(arena, op, name, dims, axes->count);
}

static void set_layout(pc_arena *arena, pc_op *op, const layout *axes) {
  int rank = pc_result(op)->type->rank;
  int64_t strides[PC_MAX_RANK], dilations[PC_MAX_RANK], entries[PC_MAX_RANK] = {0};
  int64_t identity[PC_MAX_RANK];
  for (int i = 0; i < axes->spatial.count; i++) {
    strides[i] = axes->spatial.items[i]->stride;
    dilations[i] = axes->spatial.items[i]->dilation;
  }
  // Each K coordinate names its image dim by that dim's rank among the dims that are not batch.
  pc_dim_list k_dims = dims_in(&axes->reduced, PC_CONV_IMAGE);
  for (int j = 0; j < k_dims.count; j++)
    for (int other = 0; other < k_dims.count; other++)
      entries[j] += k_dims.items[other] < k_dims.items[j];
  for (int a = 0; a < rank; a++)
    identity[a] = a;
  set_ints(arena, op, "strides", strides, axes->spatial.count);
  set_ints(arena, op, "dilations", dilations, axes->spatial.count);
  set_ints(arena, op, "static_offsets", (int64_t[PC_MAX_RANK]){0}, rank);
  set_positions(arena, op, "batch_pos", &axes->batch);
  set_positions(arena, op, "m_pos", &axes->spatial);
  set_positions(arena, op, "k_pos", &axes->channel);
  set_ints(arena, op, "input_k_perm", entries, k_dims.count);
  set_ints(arena, op, "output_perm", identity, rank);
}

// Returns how many it wrote.
static int emit_extents(pc_rewriter *rewriter, const pc_conv *conv, const axis_list *axes,
                        int operand, pc_index_expr *extents) {
  for (int i = 0; i < axes->count; i++)
    extents[i] = pc_emit_axis_extent(rewriter, conv, axes->items[i], operand);
  return axes->count;
}

static pc_value *emit_columns(pc_rewriter *rewriter, const pc_conv *conv, const layout *axes) {
  int rank = axes->batch.count + axes->m_rank + 1;
  if (rank > PC_MAX_RANK)
    pc_refuse(rewriter, "the im2col's result would be past the rank limit of %d", PC_MAX_RANK);
  pc_index_expr sizes[PC_MAX_INDICES], window[PC_MAX_RANK], shape[PC_MAX_RANK];
  int count = emit_extents(rewriter, conv, &axes->batch, PC_CONV_OUTPUT, sizes);
  count += emit_extents(rewriter, conv, &axes->spatial, PC_CONV_OUTPUT, sizes + count);
  count += emit_extents(rewriter, conv, &axes->reduced, PC_CONV_FILTER, sizes + count);
  emit_extents(rewriter, conv, &axes->spatial, PC_CONV_FILTER, window);
  int lengths[PC_MAX_RANK];
  for (int a = 0, first = 0; a < rank; first += lengths[a++]) {
    lengths[a] = a == rank - 1           ? axes->reduced.count
                 : a < axes->batch.count ? 1
                                         : axes->spatial.count / axes->m_rank;
    shape[a] = pc_emit_product(rewriter, sizes + first, lengths[a]);
  }

  pc_value *image = conv->tensors[PC_CONV_IMAGE];
  pc_indices output_sizes = pc_emit_indices(rewriter, sizes, count);
  pc_indices kernel_size = pc_emit_indices(rewriter, window, axes->spatial.count);
  const pc_type *type = pc_tensor_type_for(rewriter, image->type->dtype, shape, rank);
  pc_value *empty = pc_emit_empty(rewriter, type, shape);
  pc_value *columns =
      pc_build_value(pc_here(rewriter), PC_OP_IM2COL, type, 2, (pc_value *[]){image, empty});
  pc_arena *arena = rewriter->arena;
  set_layout(arena, columns->op, axes);
  pc_op_set_indices(arena, columns->op, PC_IM2COL_KERNEL_SIZE, "static_kernel_size", &kernel_size);
  pc_op_set_nested_indices(arena, columns->op, PC_IM2COL_OUTPUT_SIZES, "static_output_sizes",
                           &output_sizes, lengths, rank);
  return columns;
}

// The loops are the merged output's dims, and then K.
static pc_value *emit_contraction(pc_rewriter *rewriter, const pc_conv *conv, const layout *axes,
                                  pc_value *const *operands, const pc_merge *filter,
                                  const pc_merge *output) {
  pc_dim_list loops[3];
  int k_loop = operands[PC_CONV_OUTPUT]->type->rank;
  for (int operand = 0; operand < 3; operand++) {
    loops[operand].count = operands[operand]->type->rank;
    for (int d = 0; d < loops[operand].count; d++)
      loops[operand].items[d] = operand == PC_CONV_OUTPUT ? d : k_loop;
  }
  int *column_loop = loops[PC_CONV_IMAGE].items;
  for (int i = 0; i < axes->batch.count; i++)
    *column_loop++ = output->new_dim[axes->batch.items[i]->dims[PC_CONV_OUTPUT]];
  for (int i = 0; i < axes->m_rank; i++)
    *column_loop++ = output->new_dim[axes->spatial.items[i]->dims[PC_CONV_OUTPUT]];
  for (int i = 0; i < conv->form.axis_count; i++) {
    const pc_conv_axis *axis = &conv->form.axes[i];
    if (axis->role == PC_ROLE_GROUP || axis->role == PC_ROLE_FEATURE)
      loops[PC_CONV_FILTER].items[filter->new_dim[axis->dims[PC_CONV_FILTER]]] =
          output->new_dim[axis->dims[PC_CONV_OUTPUT]];
  }

  pc_builder body;
  pc_value *result = pc_emit_generic(rewriter, operands, loops, 3, k_loop + 1, &body);
  pc_value *const *elements = body.block->arguments.items;
  pc_value *arguments[3] = {[2] = elements[PC_CONV_OUTPUT]};
  arguments[conv->form.image] = elements[PC_CONV_IMAGE];
  arguments[conv->form.filter] = elements[PC_CONV_FILTER];
  pc_value *sum = pc_inline_block(&body, conv->op->regions[0], arguments);
  pc_build_terminator(&body, PC_OP_LINALG_YIELD, &sum, 1);
  return result;
}

// With no features a convolution reads nothing, and its image may be too small for the im2col.
static pc_emitted_condition has_features(pc_rewriter *rewriter, const pc_conv *conv) {
  pc_emitted_condition condition = {0};
  for (int i = 0; i < conv->form.axis_count; i++) {
    const pc_conv_axis *axis = &conv->form.axes[i];
    if (axis->role == PC_ROLE_FEATURE)
      pc_require_less(rewriter, &condition, (pc_index_expr){0},
                      pc_emit_axis_extent(rewriter, conv, axis, PC_CONV_OUTPUT));
  }
  return condition;
}

pc_value *pc_conv_to_im2col(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options) {
  pc_conv conv = pc_read_conv(rewriter, op);
  pc_value *filter = conv.tensors[PC_CONV_FILTER], *output = conv.tensors[PC_CONV_OUTPUT];
  pc_emitted_condition reads_image = has_features(rewriter, &conv);
  if (!pc_open_branch(rewriter, &reads_image, output))
    return output;

  layout axes = sort_axes(&conv, options->flatten);
  pc_dim_list k_dims = dims_in(&axes.reduced, PC_CONV_FILTER);
  pc_dim_list m_dims = dims_in(&axes.spatial, PC_CONV_OUTPUT);
  if (!options->flatten)
    m_dims.count = 1;
  pc_merge k_merge = pc_plan_merge(filter->type->rank, &k_dims);
  pc_merge m_merge = pc_plan_merge(output->type->rank, &m_dims);

  pc_value *operands[3];
  operands[PC_CONV_IMAGE] = emit_columns(rewriter, &conv, &axes);
  operands[PC_CONV_FILTER] = pc_emit_merge(rewriter, filter, &k_merge);
  operands[PC_CONV_OUTPUT] = pc_emit_merge(rewriter, output, &m_merge);
  pc_value *product = emit_contraction(rewriter, &conv, &axes, operands, &k_merge, &m_merge);
  return pc_close_scopes(rewriter, 0, pc_emit_unmerge(rewriter, product, &m_merge, output));
}
