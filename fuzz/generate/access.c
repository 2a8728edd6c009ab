#include "fuzz/generate/access.h"

static pc_transfer_spec whole_access(pc_value *tensor) {
  pc_transfer_spec spec = {tensor, .indices.count = tensor->type->rank};
  for (int d = 0; d < tensor->type->rank; d++) {
    spec.memory_dim[d] = d;
    spec.in_bounds[d] = true;
  }
  return spec;
}

pc_value *pc_add_vector(pc_generator *generator, const pc_type *type) {
  if (generator->recipe->audience != PC_FOR_RUNTIMES)
    return pc_add_input(generator, PC_VECTOR, type->dtype, type->rank, type->shape).value;
  pc_value *padding = pc_add_scalar(generator, type->dtype, 0);
  pc_transfer_spec spec =
      whole_access(pc_add_input(generator, PC_TENSOR, type->dtype, type->rank, type->shape).value);
  return pc_build_transfer_read(&generator->builder, &spec, type, padding);
}

void pc_add_vector_result(pc_generator *generator, pc_value *vector) {
  const pc_type *type = vector->type;
  if (generator->recipe->audience == PC_FOR_RUNTIMES) {
    pc_transfer_spec spec =
        whole_access(pc_add_empty(generator, type->dtype, type->rank, type->shape).value);
    vector = pc_build_transfer_write(&generator->builder, &spec, vector);
  }
  pc_add_result(generator, vector);
}

static void draw_map(pc_generator *generator, int memory_rank, int rank, int *memory_dim) {
  int dims[PC_MAX_RANK] = {0};
  for (int j = 0; j < memory_rank; j++)
    dims[j] = j;
  if (pc_chance(generator->random, 45))
    pc_shuffled(generator->random, dims, memory_rank);
  for (int j = 0; j < rank; j++)
    memory_dim[j] = j + memory_rank < rank ? PC_BROADCAST : dims[memory_rank - rank + j];
}

static const pc_type *draw_vector(pc_generator *generator, const pc_shaped *memory,
                                  bool may_broadcast, int *memory_dim) {
  pc_random *random = generator->random;
  pc_dtype dtype = memory->value->type->dtype;
  int most = may_broadcast && pc_chance(random, 10) ? (int)pc_min(memory->rank + 1, PC_MAX_RANK)
                                                    : memory->rank;
  int rank = most == 0 || pc_draw_corner(generator, 2) ? 0
             : pc_chance(random, 50)                   ? most
                                                       : 1 + pc_below(random, most);
  draw_map(generator, memory->rank, rank, memory_dim);
  if (rank > 0 && may_broadcast && pc_chance(random, 15))
    memory_dim[pc_below(random, rank)] = PC_BROADCAST;

  // Folders look for transfers that cover a whole tensor.
  int whole_percent = pc_chance(random, 30) ? 100 : 25;
  int64_t shape[PC_MAX_RANK] = {0};
  for (int j = 0; j < rank; j++) {
    int64_t extent = memory_dim[j] == PC_BROADCAST ? 3 : memory->shape[memory_dim[j]];
    shape[j] =
        pc_max(pc_chance(random, whole_percent) ? extent : pc_between(random, 1, extent + 2), 1);
  }
  return pc_shaped_type(generator->arena, PC_VECTOR, dtype, rank, shape);
}

static int64_t draw_start(pc_generator *generator, int64_t extent, int64_t lanes) {
  pc_random *random = generator->random;
  if (pc_draw_corner(generator, 2))
    return pc_chance(random, 50) ? -pc_between(random, 1, lanes)
                                 : (int64_t)1 << pc_between(random, 31, 33);
  if (lanes == extent && pc_chance(random, 70))
    return 0;
  int64_t anywhere = pc_between(random, 0, extent), fits = pc_max(extent - lanes, 0);
  int64_t inside = pc_between(random, 0, fits);
  const int64_t starts[] = {
      0,    0,    0,        0,        inside,   inside,   inside,   inside,
      fits, fits, fits + 1, fits + 1, anywhere, anywhere, anywhere, extent + (anywhere & 1)};
  return PC_PICK(random, starts);
}

pc_access pc_draw_access(pc_generator *generator, const pc_shaped *memory, const pc_type *vector,
                         bool may_broadcast) {
  pc_access access = {.vector = vector};
  if (vector)
    draw_map(generator, memory->rank, vector->rank, access.memory_dim);
  else
    access.vector = draw_vector(generator, memory, may_broadcast, access.memory_dim);
  for (int d = 0; d < memory->rank; d++)
    access.start[d] = pc_between(generator->random, 0, pc_max(memory->shape[d] - 1, 0));
  for (int j = 0; j < access.vector->rank; j++) {
    int d = access.memory_dim[j];
    if (d != PC_BROADCAST)
      access.start[d] = draw_start(generator, memory->shape[d], access.vector->shape[j]);
  }
  access.indices = pc_add_indices(generator, access.start, memory->rank);
  for (int d = 0; d < memory->rank; d++)
    access.indices.items[d] =
        pc_dynamic_index(pc_build_index(&generator->builder, access.indices.items[d]));
  return access;
}

// In each dim of the mask, the lanes that may be active.
typedef struct allowance {
  const pc_type *type;
  int64_t begin[PC_MAX_RANK], end[PC_MAX_RANK];
  bool needs_scatter;
} allowance;

static pc_value *add_prefix_mask(pc_generator *generator, const allowance *allowed) {
  pc_random *random = generator->random;
  const pc_type *type = allowed->type;
  bool is_constant = pc_chance(random, 30), is_empty = false;
  int64_t bounds[PC_MAX_RANK] = {0};
  for (int d = 0; d < type->rank; d++) {
    int64_t end = allowed->end[d], beyond = !is_constant && end == type->shape[d] ? 2 : 0;
    bounds[d] = pc_chance(random, 4)    ? -pc_between(random, 0, !is_constant)
                : pc_chance(random, 45) ? end + pc_between(random, 0, beyond)
                                        : pc_between(random, pc_min(end, 1), end);
    if (beyond && pc_draw_corner(generator, 2))
      bounds[d] += (int64_t)1 << 32;
    is_empty |= bounds[d] == 0;
  }
  pc_op *op = pc_op_create(generator->arena, is_constant ? PC_OP_CONSTANT_MASK : PC_OP_CREATE_MASK,
                           PC_NO_LOCATION);
  if (is_constant)
    pc_attrs_set(
        generator->arena, &op->attrs, "mask_dim_sizes",
        pc_attr_ints(generator->arena, is_empty ? (int64_t[PC_MAX_RANK]){0} : bounds, type->rank));
  for (int d = 0; d < type->rank && !is_constant; d++)
    pc_values_append(generator->arena, &op->operands[0],
                     pc_build_index(&generator->builder, pc_add_index(generator, bounds[d])));
  pc_block_insert(generator->builder.block, NULL, op);
  return pc_op_add_result(generator->arena, op, type);
}

static void scatter(pc_generator *generator, const allowance *allowed, uint8_t *lanes) {
  static const uint64_t densities[] = {20, 128, 128, 245};
  uint64_t density = PC_PICK(generator->random, densities);
  pc_view shape = {.rank = allowed->type->rank};
  memcpy(shape.shape, allowed->type->shape, sizeof shape.shape);
  PC_FOR_EACH_POSITION (lane, &shape) {
    bool is_active = (pc_random_bits(&generator->filler.random) & 255) < density;
    for (int d = 0; d < shape.rank; d++)
      is_active &= lane[d] >= allowed->begin[d] && lane[d] < allowed->end[d];
    *lanes++ = is_active;
  }
}

static pc_value *add_scattered_mask(pc_generator *generator, const allowance *allowed) {
  const pc_type *type = allowed->type;
  if (generator->recipe->audience != PC_FOR_RUNTIMES && pc_chance(generator->random, 70)) {
    pc_value *mask = pc_add_vector(generator, type);
    scatter(generator, allowed, pc_last_input(generator)->data);
    return mask;
  }
  int count = (int)pc_shape_count(type->shape, type->rank);
  uint8_t *lanes = PC_NEW(generator->arena, uint8_t, count);
  scatter(generator, allowed, lanes);
  return pc_build_constant(&generator->builder,
                           pc_attr_dense(generator->arena, type, lanes, count));
}

pc_transfer_spec pc_draw_guards(pc_generator *generator, const pc_shaped *memory,
                                const pc_access *access) {
  pc_random *random = generator->random;
  pc_transfer_spec spec = {memory->value, .indices = access->indices};
  memcpy(spec.memory_dim, access->memory_dim, sizeof spec.memory_dim);
  allowance allowed = {pc_transfer_mask_type(generator->arena, access->vector, access->memory_dim),
                       .end = {1}};
  bool wants_mask = pc_chance(random, 60), is_void = false;
  int promise_percent = pc_chance(random, 40) ? 100 : 40, mask_rank = 0;
  for (int j = 0; j < access->vector->rank; j++)
    spec.in_bounds[j] = true;

  for (int d = 0; d < memory->rank; d++) {
    int j = 0;
    while (j < access->vector->rank && access->memory_dim[j] != d)
      j++;
    if (j == access->vector->rank) {
      is_void |= memory->shape[d] == 0;
      continue;
    }
    int64_t lanes = access->vector->shape[j],
            room = pc_clamp(memory->shape[d] - access->start[d], 0, lanes);
    // With a mask to keep it, the promise may be made of a dim that the vector overruns.
    spec.in_bounds[j] = (room == lanes || wants_mask) && pc_chance(random, promise_percent);
    allowed.begin[mask_rank] = -access->start[d];
    allowed.end[mask_rank++] = spec.in_bounds[j] ? room : lanes;
    allowed.needs_scatter |= access->start[d] < 0;
  }
  if (is_void)
    allowed.end[0] = 0;
  if (!is_void && !allowed.needs_scatter &&
      (!wants_mask || (mask_rank == 0 && !pc_draw_corner(generator, 50))))
    return spec;
  spec.mask = allowed.needs_scatter || pc_chance(random, 35)
                  ? add_scattered_mask(generator, &allowed)
                  : add_prefix_mask(generator, &allowed);
  spec.mask_is_region = pc_chance(random, 45);
  return spec;
}
