// One transfer's place in memory, its mask and its in_bounds.
#include "fuzz/families/transfer/transfer.h"

static void draw_map(pc_generator *generator, int memory_rank, int rank, pc_numbers *memory_dims) {
  int percent = generator->focus == PC_TRANSPOSED_MASKS ? 100 : 45;
  pc_numbers dims = pc_draw_trait(generator, PC_PERMUTING_MAPS, percent)
                        ? pc_draw_permutation(generator, memory_rank)
                        : pc_numbers_from(0, memory_rank);
  *memory_dims = (pc_numbers){.count = rank};
  for (int j = 0; j < rank; j++)
    memory_dims->at[j] = j + memory_rank < rank ? PC_BROADCAST : dims.at[memory_rank - rank + j];
}

static void draw_vector(pc_generator *generator, const pc_numbers *memory, bool may_broadcast,
                        pc_transfer_spec *op) {
  pc_random *random = generator->random;
  bool broadcasts = may_broadcast && pc_draw_trait(generator, PC_BROADCASTS, 22);
  int rank = memory->count;
  if (broadcasts && rank < PC_MAX_DRAWN_RANK && pc_chance(random, 30))
    rank++;
  else if (rank > 0 && pc_draw_trait(generator, PC_LOWER_RANK_VECTORS, 40))
    rank = pc_draw_corner_trait(generator, PC_RANK_ZERO, 10)
               ? 0
               : 1 + pc_below(random, (int)pc_max(rank - 1, 1));
  draw_map(generator, memory->count, rank, &op->memory_dims);
  if (broadcasts && rank > 0 && rank <= memory->count)
    op->memory_dims.at[pc_below(random, rank)] = PC_BROADCAST;

  // Folders look for transfers that cover a whole tensor.
  int whole_percent = generator->focus == PC_FLUSH_ENDS || generator->quantum     ? 0
                      : generator->focus == PC_LONG_DIMS || pc_chance(random, 30) ? 100
                                                                                  : 25;
  int64_t excess = pc_allows(generator, PC_OVERRUNS) ? 2 : 0;
  op->lanes = (pc_numbers){.count = rank};
  for (int j = 0; j < rank; j++) {
    int64_t d = op->memory_dims.at[j], extent = d == PC_BROADCAST ? 3 : pc_max(memory->at[d], 1);
    op->lanes.at[j] =
        pc_chance(random, whole_percent) ? extent : pc_between(random, 1, extent + excess);
  }
  if (rank == 0 || generator->focus == PC_LONG_DIMS)
    return;
  int64_t *last = &op->lanes.at[rank - 1];
  // Real vectors mostly have a power of two of lanes, or are whole rows, which a kernel may join.
  if (generator->quantum && rank > 1 && op->memory_dims.at[rank - 1] >= 0 && pc_chance(random, 50))
    *last = pc_max(memory->at[op->memory_dims.at[rank - 1]], 1);
  else if (pc_chance(random, 30))
    *last = (int64_t)PC_BIT(63 - __builtin_clzll((uint64_t)*last));
  else
    *last = pc_draw_rounding(generator, *last);
  // Where two dims are equal, to mix them up is no error of shape, so nothing else would catch it.
  if (rank > 1 && pc_chance(random, generator->focus == PC_TRANSPOSED_MASKS ? 50 : 15))
    *last = last[-1] = pc_max(pc_min(*last, last[-1]), excess);
}

static int64_t draw_start(pc_generator *generator, int64_t extent, int64_t lanes) {
  pc_random *random = generator->random;
  int64_t fits = pc_max(extent - lanes, 0);
  if (!pc_allows(generator, PC_OFFSET_STARTS))
    return 0;
  if (!pc_allows(generator, PC_OVERRUNS))
    return pc_chance(random, 30) ? fits : pc_between(random, 0, fits);
  // An edge in every dim at once would leave no lane in memory.
  if (pc_chance(random, 50)) {
    if (pc_allows(generator, PC_SCATTERED_MASKS) && pc_allows(generator, PC_MASKS) &&
        pc_draw_corner_trait(generator, PC_NEGATIVE_AMOUNTS, 2))
      return -pc_between(random, 1, lanes);
    if (pc_draw_trait(generator, PC_STARTS_PAST_END, 6))
      return extent + pc_below(random, 3);
    if (generator->focus == PC_OVERRUNS || generator->focus == PC_MASKED_OVERRUNS)
      return pc_between(random, fits + 1, pc_max(extent - 1, fits + 1));
  }
  if (lanes == extent && pc_chance(random, 70))
    return 0;
  int64_t anywhere = pc_between(random, 0, pc_max(extent - 1, 0)),
          inside = pc_between(random, 0, fits);
  const int64_t starts[] = {0, 0, inside, inside, fits, fits + 1, anywhere};
  return generator->focus == PC_FLUSH_ENDS ? fits : PC_PICK(random, starts);
}

// Takes in the last element of all. Only there does a lane too many leave the buffer.
static void move_to_corner(pc_generator *generator, const pc_numbers *memory,
                           pc_transfer_spec *op) {
  for (int d = 0; d < memory->count; d++) {
    int j = pc_numbers_find(&op->memory_dims, d);
    int64_t inside = j < 0 ? 1 : op->lanes.at[j];
    if (pc_allows(generator, PC_OVERRUNS) && pc_chance(generator->random, 60))
      inside = pc_between(generator->random, 1, inside);
    op->starts.at[d] = pc_max(memory->at[d] - inside, 0);
  }
}

// The lanes straddle 2^31 or 2^32; or the start would be inside if it were cut to 32 bits.
static void move_far_away(pc_generator *generator, pc_transfer_spec *op) {
  pc_random *random = generator->random;
  int j = pc_below(random, op->lanes.count);
  if (op->memory_dims.at[j] == PC_BROADCAST)
    return;
  int64_t *start = &op->starts.at[op->memory_dims.at[j]];
  if (pc_chance(random, 50)) {
    *start = pc_max(*start, 0) + ((int64_t)1 << pc_between(random, 32, 33));
  } else {
    *start = (int64_t)1 << (31 + pc_chance(random, 25));
    *start -= pc_between(random, 0, op->lanes.at[j]);
  }
}

void pc_draw_access(pc_generator *generator, const pc_numbers *memory, const pc_numbers *lanes,
                    bool may_broadcast, pc_transfer_spec *op) {
  if (lanes) {
    op->lanes = *lanes;
    draw_map(generator, memory->count, lanes->count, &op->memory_dims);
  } else {
    draw_vector(generator, memory, may_broadcast, op);
  }
  op->starts = (pc_numbers){.count = memory->count};
  for (int d = 0; d < memory->count; d++) {
    int j = pc_numbers_find(&op->memory_dims, d);
    op->starts.at[d] = j >= 0 ? draw_start(generator, memory->at[d], op->lanes.at[j])
                              : pc_between(generator->random, 0, pc_max(memory->at[d] - 1, 0));
  }
  if (pc_allows(generator, PC_OFFSET_STARTS) && pc_chance(generator->random, 25))
    move_to_corner(generator, memory, op);
  if (op->lanes.count > 0 && pc_allows(generator, PC_OFFSET_STARTS) &&
      pc_allows(generator, PC_OVERRUNS) && pc_allows(generator, PC_STARTS_PAST_END) &&
      pc_draw_corner_trait(generator, PC_HUGE_INDICES, 8))
    move_far_away(generator, op);
  pc_draw_forms(generator, &op->starts);
}

// For each memory dim, and then for a transfer that walks none: the lanes that may be active.
typedef struct allowance {
  int64_t begin[PC_MAX_RANK + 1], end[PC_MAX_RANK + 1], lanes[PC_MAX_RANK + 1];
} allowance;

static void draw_prefix_mask(pc_generator *generator, const allowance *allowed,
                             pc_transfer_spec *op) {
  pc_random *random = generator->random;
  bool is_constant = pc_chance(random, 30);
  op->mask = is_constant ? PC_CONSTANT_MASK : PC_CREATED_MASK;
  for (int d = 0; d < op->bounds.count; d++) {
    int64_t end = allowed->end[d], beyond = !is_constant && end == allowed->lanes[d] ? 2 : 0;
    op->bounds.at[d] = pc_draw_trait(generator, PC_EMPTY_MASKS, 3)
                           ? -pc_between(random, 0, !is_constant)
                       : pc_chance(random, 45) ? end + pc_between(random, 0, beyond)
                                               : pc_between(random, pc_min(end, 1), end);
    if (beyond && pc_draw_corner(generator, 2))
      op->bounds.at[d] += (int64_t)1 << 32;
  }
  pc_draw_forms(generator, &op->bounds);
}

static void draw_scattered_mask(pc_generator *generator, const allowance *allowed,
                                pc_transfer_spec *op) {
  static const uint64_t densities[] = {20, 128, 128, 245};
  pc_random *random = generator->random;
  op->mask = generator->recipe->audience != PC_FOR_RUNTIMES && pc_chance(random, 70)
                 ? PC_ARGUMENT_MASK
                 : PC_DENSE_MASK;
  uint64_t density = PC_PICK(random, densities);
  pc_view *view = &op->scattered;
  *view = (pc_view){.dtype = PC_I1, .rank = op->starts.count};
  memcpy(view->shape, allowed->lanes, sizeof view->shape);
  pc_view_set_dense_strides(view);
  uint8_t *lanes = view->data = PC_NEW(generator->arena, uint8_t, pc_view_count(view));
  pc_random bits = {.state = pc_random_bits(random)};
  PC_FOR_EACH_POSITION (lane, view) {
    bool is_active = (pc_random_bits(&bits) & 255) < density && allowed->end[view->rank] > 0;
    for (int d = 0; d < view->rank; d++)
      is_active &= lane[d] >= allowed->begin[d] && lane[d] < allowed->end[d];
    *lanes++ = is_active;
  }
}

void pc_draw_guards(pc_generator *generator, const pc_numbers *memory, pc_transfer_spec *op) {
  pc_random *random = generator->random;
  pc_trait focus = generator->focus;
  bool needs_mask = focus == PC_EMPTY_MASKS || focus == PC_SCATTERED_MASKS ||
                    focus == PC_TRANSPOSED_MASKS || focus == PC_MASKED_OVERRUNS;
  bool wants_mask = pc_draw_trait(generator, PC_MASKS, needs_mask ? 100 : 60);
  bool is_void = false, needs_scatter = false, walks = false;
  int promise_percent = focus == PC_OVERRUNS                                   ? 20
                        : focus == PC_MASKED_OVERRUNS || pc_chance(random, 40) ? 100
                                                                               : 40;
  allowance allowed = {0};
  op->in_bounds = pc_numbers_filled(true, op->lanes.count);
  op->bounds = pc_numbers_filled(1, memory->count + 1);
  op->mask = PC_NO_MASK;
  op->mask_is_region = op->has_passthru = false;
  for (int d = 0; d <= memory->count; d++) {
    int j = pc_numbers_find(&op->memory_dims, d);
    int64_t lanes = allowed.lanes[d] = allowed.end[d] = j < 0 ? 1 : op->lanes.at[j];
    is_void |= j < 0 && d < memory->count && memory->at[d] == 0;
    if (j < 0)
      continue;
    int64_t room = pc_clamp(memory->at[d] - op->starts.at[d], 0, lanes);
    // With a mask to keep it, the promise may be made of a dim that the vector overruns. Where
    // there is no room at all, that mask is empty and hides everything else.
    op->in_bounds.at[j] =
        (room == lanes || (wants_mask && pc_allows(generator, PC_MASKED_OVERRUNS))) &&
        pc_chance(random, room ? promise_percent : promise_percent / 4);
    allowed.begin[d] = -op->starts.at[d];
    allowed.end[d] = op->in_bounds.at[j] ? room : lanes;
    needs_scatter |= op->starts.at[d] < 0;
    walks = true;
  }
  if (is_void)
    memset(allowed.end, 0, sizeof allowed.end);
  if (!is_void && !needs_scatter && (!wants_mask || (!walks && !pc_draw_corner(generator, 50))))
    return;
  (needs_scatter || pc_draw_trait(generator, PC_SCATTERED_MASKS, 35)
       ? draw_scattered_mask
       : draw_prefix_mask)(generator, &allowed, op);
  op->mask_is_region = pc_chance(random, 45);
}
