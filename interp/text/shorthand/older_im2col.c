// im2col as IREE printed it up to 3.11. It has no output_sizes: the M sizes are the positions at
// which the window fits in the input, and the K sizes are the window's and the channels'. The
// strides of m_offset and k_offset say how those sizes are dealt to the result's dims.
#include "interp/text/shorthand/shorthand.h"

#include <ctype.h>

enum { M_OFFSET = 3 }; // The first of four operand groups.

typedef struct conversion {
  pc_parser *parser;
  pc_op *op;
  pc_builder builder;
  pc_indices offsets, sizes;
  int lengths[PC_MAX_INDICES];
} conversion;

bool pc_is_older_im2col(const char *at) {
  for (; *at && strncmp(at, "output_sizes", strlen("output_sizes")) != 0; at++)
    if (strncmp(at, "m_offset", strlen("m_offset")) == 0 && !isalnum((unsigned char)at[-1]))
      return true;
  return false;
}

static void require(const conversion *state, bool condition) {
  if (!condition)
    pc_refuse_shorthand(state->parser, state->op, PC_INVALID,
                        "the lists of this older syntax do not fit each other or the operands");
}

static const pc_attr *list_named(const conversion *state, const char *name) {
  const pc_attr *list = pc_shorthand_attr(state->parser, state->op, name, PC_ATTR_INTS);
  require(state, list->count <= PC_MAX_RANK);
  return list;
}

static pc_indices mixed_list(const conversion *state, int group, const char *name) {
  const pc_attr *list = list_named(state, name);
  require(state, pc_count_dynamic(list->ints, list->count) == state->op->operands[group].count);
  return pc_op_indices(state->op, group, name);
}

// Releases that lack a permutation mean the identity.
static const pc_attr *permutation(const conversion *state, const char *name, int count) {
  pc_arena *arena = state->parser->arena;
  int64_t identity[PC_MAX_RANK] = {0};
  for (int i = 0; i < count; i++)
    identity[i] = i;
  if (!pc_op_attr(state->op, name))
    pc_attrs_set(arena, &state->op->attrs, name, pc_attr_ints(arena, identity, count));
  const pc_attr *list = list_named(state, name);
  require(state, list->count == count && pc_is_permutation(list->ints, count));
  return list;
}

static pc_index input_extent(conversion *state, int64_t dim) {
  require(state, dim >= 0 && dim < pc_operand_type(state->op, 0)->rank);
  return pc_extent_of(&state->builder, pc_operand(state->op, 0), (int)dim);
}

// (extent - 1 - (kernel - 1) * dilation) floordiv stride + 1
static pc_index window_positions(conversion *state, pc_index extent, pc_index kernel,
                                 int64_t stride, int64_t dilation) {
  require(state, stride > 0 && pc_within_index_limit(stride) && pc_within_index_limit(dilation));
  pc_arena *arena = state->parser->arena;
  pc_values operands = {0};
  const pc_expr *terms[2];
  for (int i = 0; i < 2; i++) {
    pc_index term = i ? kernel : extent;
    terms[i] =
        term.value ? pc_expr_dim(arena, operands.count) : pc_expr_constant(arena, term.constant);
    if (term.value)
      pc_values_append(arena, &operands, term.value);
  }
  const pc_expr *room = pc_expr_binary(
      arena, PC_EXPR_ADD,
      pc_expr_binary(arena, PC_EXPR_ADD, terms[0], pc_expr_scaled(arena, terms[1], -dilation)),
      pc_expr_constant(arena, dilation - 1 + stride));
  pc_map *map = PC_NEW(arena, pc_map, 1);
  *map = (pc_map){operands.count,
                  0,
                  1,
                  {pc_expr_binary(arena, PC_EXPR_FLOORDIV, room, pc_expr_constant(arena, stride))}};
  int64_t count;
  return operands.count == 0 && pc_expr_evaluate(map->results[0], NULL, NULL, &count)
             ? pc_static_index(count)
             : pc_dynamic_index(
                   pc_build_affine(&state->builder, PC_OP_AFFINE_APPLY, map, operands));
}

// Adds the M or the K dims. From the innermost, each takes the sizes that bring the product to the
// stride of the next.
static void add_dims(conversion *state, const pc_indices *offsets, const pc_indices *strides,
                     const pc_indices *sizes) {
  require(state, offsets->count == strides->count && offsets->count > 0 &&
                     state->offsets.count + offsets->count <= PC_MAX_RANK &&
                     state->sizes.count + sizes->count <= PC_MAX_INDICES);
  int *lengths = state->lengths + state->offsets.count, left = sizes->count;
  int64_t product = 1;
  for (int d = offsets->count - 1; d >= 0; d--) {
    if (strides->items[d].constant != product)
      pc_refuse_shorthand(state->parser, state->op, PC_UNSUPPORTED,
                          "in this older syntax, the strides of m_offset and k_offset must be "
                          "static products of the inner sizes");
    for (; left > 0; left--, lengths[d]++) {
      int64_t size = sizes->items[left - 1].constant;
      bool is_wanted = d > 0 && (product < strides->items[d - 1].constant ||
                                 (lengths[d] == 0 && size == 1 && left > d));
      if (d > 0 &&
          (!is_wanted || !pc_checked_product((int64_t[]){product, pc_max(size, 0)}, 2, &product)))
        break;
    }
  }
  for (int d = 0; d < offsets->count; d++)
    state->offsets.items[state->offsets.count++] = offsets->items[d];
  for (int i = 0; i < sizes->count; i++)
    state->sizes.items[state->sizes.count++] = sizes->items[i];
}

static pc_indices k_sizes_of(conversion *state, const pc_indices *kernel) {
  const pc_attr *batch_pos = list_named(state, "batch_pos"), *m_pos = list_named(state, "m_pos");
  pc_indices in_input = {0}, sizes = {0};
  for (int d = 0; d < pc_operand_type(state->op, 0)->rank; d++) {
    int m = 0, batch = 0;
    while (m < m_pos->count && m_pos->ints[m] != d)
      m++;
    while (batch < batch_pos->count && batch_pos->ints[batch] != d)
      batch++;
    if (batch == batch_pos->count)
      in_input.items[in_input.count++] =
          m < m_pos->count ? kernel->items[m] : input_extent(state, d);
  }
  const pc_attr *order = permutation(state, "input_k_perm", in_input.count);
  for (; sizes.count < order->count; sizes.count++)
    sizes.items[sizes.count] = in_input.items[order->ints[sizes.count]];
  return sizes;
}

void pc_expand_older_im2col(pc_parser *parser, pc_op *op) {
  conversion state = {parser, op, .builder = pc_builder_before(parser->arena, op)};
  const pc_attr *batch_pos = list_named(&state, "batch_pos"), *m_pos = list_named(&state, "m_pos"),
                *strides = list_named(&state, "strides"),
                *dilations = list_named(&state, "dilations");
  pc_indices kernel = mixed_list(&state, PC_IM2COL_KERNEL_SIZE, "static_kernel_size");
  require(&state, kernel.count == m_pos->count && strides->count == m_pos->count &&
                      dilations->count == m_pos->count);
  for (int i = 0; i < batch_pos->count; i++) {
    state.lengths[state.offsets.count++] = 1;
    state.sizes.items[state.sizes.count++] = input_extent(&state, batch_pos->ints[i]);
  }
  pc_indices sizes[] = {{.count = m_pos->count}, k_sizes_of(&state, &kernel)};
  for (int i = 0; i < m_pos->count; i++)
    sizes[0].items[i] = window_positions(&state, input_extent(&state, m_pos->ints[i]),
                                         kernel.items[i], strides->ints[i], dilations->ints[i]);
  static const char *const names[] = {"static_m_offset", "static_m_strides", "static_k_offset",
                                      "static_k_strides"};
  pc_indices lists[PC_COUNT_OF(names)];
  for (int i = 0; i < PC_COUNT_OF(names); i++) {
    lists[i] = mixed_list(&state, M_OFFSET + i, names[i]);
    op->operands[M_OFFSET + i] = (pc_values){0};
    pc_attrs_set(parser->arena, &op->attrs, names[i], NULL);
  }
  add_dims(&state, &lists[0], &lists[1], &sizes[0]);
  add_dims(&state, &lists[2], &lists[3], &sizes[1]);
  permutation(&state, "output_perm", state.offsets.count);

  op->kind = PC_OP_IM2COL;
  pc_op_set_indices(parser->arena, op, PC_IM2COL_OFFSETS, "static_offsets", &state.offsets);
  pc_op_set_nested_indices(parser->arena, op, PC_IM2COL_OUTPUT_SIZES, "static_output_sizes",
                           &state.sizes, state.lengths, state.offsets.count);
}
