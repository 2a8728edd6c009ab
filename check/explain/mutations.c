// A dim is one of the op's source, except where a change says that it is of the result or the mask.
#include "check/explain/mutations.h"

static bool set(int64_t *field, int64_t value) {
  bool differs = field && *field != value;
  if (differs)
    *field = value;
  return differs;
}

static bool swap(int64_t *a, int64_t *b) {
  int64_t old = a ? *a : 0;
  return b && set(a, *b) && set(b, old);
}

static bool raise_flag(bool *flag) { return *flag = true; }

static const pc_view *source_of(const pc_node *node) {
  return node->kind == PC_NODE_WRITE ? &node->type : &node->source->type;
}

// ---- Windows

enum { STRIDE, DILATION };

static int64_t *step_in(pc_node *node, int dim, int which) {
  if (node->kind == PC_NODE_CONV) {
    pc_conv_axis *axis = &node->conv.axes[dim];
    if (dim >= node->source->type.rank || axis->role != PC_ROLE_SPATIAL)
      return NULL;
    return which == STRIDE ? &axis->stride : &axis->dilation;
  }
  for (int i = 0; i < node->im2col.m_count; i++)
    if (node->im2col.m_pos[i] == dim)
      return which == STRIDE ? &node->im2col.strides[i] : &node->im2col.dilations[i];
  return NULL;
}

static bool ignore_step(const pc_edit *edit) {
  return set(step_in(edit->node, edit->dim, edit->amount), 1);
}

static int64_t *next_step(const pc_edit *edit) {
  for (int d = edit->dim + 1; d < PC_MAX_RANK; d++)
    if (step_in(edit->node, d, edit->amount))
      return step_in(edit->node, d, edit->amount);
  return NULL;
}

static bool swap_steps(const pc_edit *edit) {
  return swap(step_in(edit->node, edit->dim, edit->amount), next_step(edit));
}

static bool swap_stride_and_dilation(const pc_edit *edit) {
  return swap(step_in(edit->node, edit->dim, STRIDE), step_in(edit->node, edit->dim, DILATION));
}

// ---- Padding

static int64_t *low_of(pc_node *node) {
  return node->kind == PC_NODE_PAD ? node->pad.low : node->im2col.input_pad_low;
}

static int64_t *high_of(pc_node *node) {
  return node->kind == PC_NODE_PAD ? node->pad.high : node->im2col.input_pad_high;
}

static bool swap_sides(const pc_edit *edit) {
  return swap(&low_of(edit->node)[edit->dim], &high_of(edit->node)[edit->dim]);
}

// The padded extent stays as it is.
static bool set_low(const pc_edit *edit, int64_t value) {
  int64_t *low = &low_of(edit->node)[edit->dim];
  high_of(edit->node)[edit->dim] += *low - value;
  return set(low, value);
}

static bool ignore_low(const pc_edit *edit) { return set_low(edit, 0); }

static bool move_low(const pc_edit *edit) {
  int64_t low = low_of(edit->node)[edit->dim];
  bool is_padded = low || high_of(edit->node)[edit->dim];
  return edit->dim < edit->node->source->type.rank && (is_padded || !edit->is_for_all_dims) &&
         set_low(edit, low + edit->amount);
}

static bool swap_low_pads(const pc_edit *edit) {
  int64_t *low = low_of(edit->node) + edit->dim;
  return edit->dim + 1 < edit->node->source->type.rank && swap(low, low + 1);
}

static bool pad_with_zero(const pc_edit *edit) {
  pc_scalar *padding = &edit->node->padding;
  if (!edit->node->has_padding || padding->is_undefined || padding->bits == 0)
    return false;
  padding->bits = 0;
  return true;
}

enum { LOW = 1, HIGH = 2, BOTH = 3 };

static bool add_sides(const pc_edit *edit, unsigned *sides) {
  if (edit->dim >= source_of(edit->node)->rank || source_of(edit->node)->shape[edit->dim] == 0)
    return false;
  *sides |= (unsigned)edit->amount << 2 * edit->dim;
  return true;
}

static bool clamp(const pc_edit *edit) { return add_sides(edit, &edit->node->quirks.clamped); }
static bool uncheck(const pc_edit *edit) { return add_sides(edit, &edit->node->quirks.unchecked); }
static bool narrow(const pc_edit *edit) {
  return edit->node->has_padding && add_sides(edit, &edit->node->quirks.narrowed);
}

// ---- im2col. Offsets and output pads go by the result's dims.

enum { IGNORED, INVERTED };

static bool spoil_permutation(int *order, int count, int how) {
  int old[PC_MAX_RANK];
  memcpy(old, order, sizeof old);
  for (int i = 0; i < count; i++)
    order[how == INVERTED ? old[i] : i] = i;
  return memcmp(old, order, sizeof old) != 0;
}

static bool spoil_k_order(const pc_edit *edit) {
  pc_im2col_desc *op = &edit->node->im2col;
  return spoil_permutation(op->input_k_perm, op->m_count + op->k_count, edit->amount);
}

// K is split in the input's order and by the input's sizes, as if the attribute were absent.
static bool flatten_k_in_input_order(const pc_edit *edit) {
  pc_im2col_desc *op = &edit->node->im2col;
  int64_t *sizes = op->output_sizes + op->batch_count + op->m_count, old[PC_MAX_RANK];
  memcpy(old, sizes, (size_t)(op->m_count + op->k_count) * sizeof *old);
  for (int j = 0; j < op->m_count + op->k_count; j++)
    sizes[op->input_k_perm[j]] = old[j];
  return spoil_k_order(edit);
}

static bool spoil_output_order(const pc_edit *edit) {
  return spoil_permutation(edit->node->im2col.output_perm, edit->node->type.rank, edit->amount);
}

static int64_t *offset_in(const pc_edit *edit) {
  pc_node *node = edit->node;
  if (node->kind != PC_NODE_IM2COL)
    return edit->dim < source_of(node)->rank ? &node->transfer.indices[edit->dim] : NULL;
  return edit->dim < node->type.rank ? &node->im2col.offsets[node->im2col.output_perm[edit->dim]]
                                     : NULL;
}

static bool ignore_offset(const pc_edit *edit) { return set(offset_in(edit), 0); }

static bool move_offset(const pc_edit *edit) {
  int64_t *offset = offset_in(edit);
  return offset && set(offset, *offset + edit->amount);
}

static bool align_offset(const pc_edit *edit) {
  int64_t *offset = offset_in(edit);
  return offset && edit->dim == source_of(edit->node)->rank - 1 &&
         set(offset, *offset - pc_floor_mod(*offset, edit->amount));
}

static bool shift_by_output_pad(const pc_edit *edit) {
  int64_t *offset = offset_in(edit);
  return offset && set(offset, *offset - edit->node->im2col.output_pad_low[edit->dim]);
}

static bool ignore_output_pads(const pc_edit *edit) {
  pc_im2col_desc *op = &edit->node->im2col;
  return set(edit->amount == LOW ? &op->output_pad_low[edit->dim] : &op->output_pad_high[edit->dim],
             0);
}

static bool swap_output_pads(const pc_edit *edit) {
  pc_im2col_desc *op = &edit->node->im2col;
  return swap(&op->output_pad_low[edit->dim], &op->output_pad_high[edit->dim]);
}

// ---- Transfers

static bool ignore_mask(const pc_edit *edit) {
  bool had_mask = edit->node->transfer.has_mask;
  edit->node->transfer.has_mask = false;
  return had_mask;
}

// Lays the mask's lanes out as the vector's are, and not in the order of memory.
static bool mask_in_vector_order(const pc_edit *edit) {
  pc_transfer_desc *op = &edit->node->transfer;
  bool differs = false;
  for (int64_t j = op->vector.rank - 1, stride = 1; op->has_mask && j >= 0; j--) {
    if (op->memory_dim[j] == PC_BROADCAST)
      continue;
    int in_mask = 0;
    for (int other = 0; other < op->vector.rank; other++)
      in_mask += op->memory_dim[other] != PC_BROADCAST && op->memory_dim[other] < op->memory_dim[j];
    differs |= set(&op->mask.strides[in_mask], stride);
    stride *= op->vector.shape[j];
  }
  return differs;
}

enum { FEWER_LANES = -1, TRANSPOSED, MORE_LANES };

// The dim is the mask's. Transposing exchanges it with the next one.
static bool redraw_mask(const pc_edit *edit) {
  pc_transfer_desc *op = &edit->node->transfer;
  int dim = edit->dim;
  if (!op->has_mask || dim + (edit->amount == TRANSPOSED) >= op->mask.rank)
    return false;
  uint8_t *lanes = PC_NEW(edit->arena, uint8_t, pc_view_count(&op->mask) + 1), *lane = lanes;
  bool differs = false;
  PC_FOR_EACH_POSITION (at, &op->mask) {
    int64_t other[PC_MAX_RANK];
    memcpy(other, at, sizeof other);
    other[dim] -= edit->amount;
    if (edit->amount == TRANSPOSED)
      swap(&other[dim], &other[dim + 1]);
    for (int d = 0; d < op->mask.rank; d++)
      other[d] = pc_clamp(other[d], 0, op->mask.shape[d] - 1);
    bool was = pc_view_load(&op->mask, at), beside = pc_view_load(&op->mask, other);
    *lane = edit->amount == TRANSPOSED   ? beside
            : edit->amount == MORE_LANES ? was || beside
                                         : was && beside;
    differs |= *lane++ != was;
  }
  op->mask.data = lanes;
  return differs;
}

static bool ignore_map_order(const pc_edit *edit) {
  pc_transfer_desc *op = &edit->node->transfer;
  bool differs = false;
  for (int j = 0; j < op->vector.rank; j++) {
    for (int later = j + 1; later < op->vector.rank; later++) {
      int *first = &op->memory_dim[j], *second = &op->memory_dim[later], old = *first;
      if (*second == PC_BROADCAST || *first < *second)
        continue;
      *first = *second;
      *second = old;
      differs = true;
    }
  }
  for (int j = 0, in_mask = 0; op->has_mask && j < op->vector.rank; j++)
    if (op->memory_dim[j] != PC_BROADCAST)
      op->mask.shape[in_mask++] = op->vector.shape[j];
  pc_view_set_dense_strides(&op->mask);
  return differs;
}

static bool ignore_passthru(const pc_edit *edit) {
  bool had_passthru = edit->node->under != NULL;
  edit->node->under = NULL;
  return had_passthru;
}

static bool zero_masked_lanes(const pc_edit *edit) {
  return edit->node->transfer.has_mask && raise_flag(&edit->node->quirks.masks_to_zero);
}

// ---- Convolutions

static int64_t taps_in(const pc_edit *edit, pc_conv_role role) {
  const pc_conv_axis *axis = &edit->node->conv.axes[edit->dim];
  return edit->dim < edit->node->source->type.rank && axis->role == role
             ? edit->node->filter->type.shape[axis->dims[PC_CONV_FILTER]]
             : 0;
}

static bool flip_filter(const pc_edit *edit) {
  bool has_order = taps_in(edit, PC_ROLE_SPATIAL) > 1;
  edit->node->quirks.flipped |= (unsigned)has_order << edit->dim;
  return has_order;
}

// What lies after the last whole tile; or, for a tile of 1, the last one.
static int64_t tail_of(int64_t count, int tile) {
  return count <= tile ? 0 : tile == 1 ? 1 : count % tile;
}

static bool drop_last_tap(const pc_edit *edit) {
  return set(&edit->node->quirks.dropped[edit->dim], tail_of(taps_in(edit, PC_ROLE_SPATIAL), 1));
}

static bool drop_last_channels(const pc_edit *edit) {
  return set(&edit->node->quirks.dropped[edit->dim],
             tail_of(taps_in(edit, PC_ROLE_CHANNEL), edit->amount));
}

static bool drop_last_terms(const pc_edit *edit) {
  return set(&edit->node->quirks.dropped_terms,
             tail_of(pc_conv_term_count(edit->node), edit->amount));
}

static bool overwrite_outs(const pc_edit *edit) {
  return raise_flag(&edit->node->quirks.overwrites_outs);
}

static bool extend_unsigned(const pc_edit *edit) {
  return !pc_dtype_is_float(edit->node->type.dtype) && raise_flag(&edit->node->quirks.is_unsigned);
}

enum {
  PAD = 1 << PC_NODE_PAD,
  IM2COL = 1 << PC_NODE_IM2COL,
  READ = 1 << PC_NODE_READ,
  WRITE = 1 << PC_NODE_WRITE,
  CONV = 1 << PC_NODE_CONV,
  WINDOWS = IM2COL | CONV,
  PADS = PAD | IM2COL,
  TRANSFERS = READ | WRITE,
};

const pc_mutation *pc_mutations(void) {
  static const pc_mutation changes[] = {
#define MUTATION(id, kinds, scope, proof, apply, amount, text)                                     \
  {#id, text, apply, kinds, PC_##scope, PC_BY_##proof, amount},
#include "check/explain/mutations.def"
#undef MUTATION
      {0}};
  return changes;
}
