// Verifiers of the ops that only threads have, and of mappings to threads.
#include "interp/ir/tiling/matrix_layout.h"
#include "interp/verify/dpp.h"
#include "interp/verify/verifier.h"

#include <stdlib.h>

static int64_t optional_integer(pc_verifier *verifier, const char *name, int64_t otherwise) {
  return pc_op_attr(verifier->op, name) ? pc_require_integer(verifier, name) : otherwise;
}

void pc_verify_number(pc_verifier *verifier, pc_op *op) {
  bool has_axis = op->kind != PC_OP_LANE_ID && op->kind != PC_OP_SUBGROUP_SIZE &&
                  op->kind != PC_OP_SUBGROUP_ID && op->kind != PC_OP_NUM_SUBGROUPS;
  int64_t axis = has_axis ? pc_require_integer(verifier, "dimension") : 0;
  PC_REQUIRE(verifier, axis >= 0 && axis < 3, "the dimension must be 0, 1 or 2");
  op->axis = (int)axis;
  if (pc_op_attr(op, "upper_bound"))
    op->lists[0] =
        pc_attr_ints(verifier->arena, (int64_t[]){pc_require_integer(verifier, "upper_bound")}, 1);
}

void pc_verify_thread_barrier(pc_verifier *verifier, pc_op *op) {
  static const pc_enum_case cases[] = {{"global", 1 << PC_GLOBAL_MEMORY},
                                       {"workgroup", 1 << PC_WORKGROUP_MEMORY},
                                       {"private", 0},
                                       {NULL, 0}};
  op->fences = op->kind == PC_OP_LDS_BARRIER ? 1 << PC_WORKGROUP_MEMORY : ~0U;
  if (!pc_op_attr(op, "address_spaces"))
    return;
  const pc_attr *spaces = pc_require_attr(verifier, "address_spaces", PC_ATTR_LIST);
  op->fences = 0;
  for (int i = 0; i < spaces->count; i++)
    op->fences |=
        pc_require_enum(verifier, spaces->items[i], &(pc_enum){"#gpu.address_space", false, cases});
}

static void require_registers(pc_verifier *verifier, const pc_type *type) {
  PC_REQUIRE(verifier, type->kind == PC_SCALAR || type->kind == PC_VECTOR,
             "the value must be a scalar or a vector");
}

void pc_verify_gpu_shuffle(pc_verifier *verifier, pc_op *op) {
  static const pc_enum_case cases[] = {{"xor", PC_SHUFFLE_XOR},
                                       {"up", PC_SHUFFLE_UP},
                                       {"down", PC_SHUFFLE_DOWN},
                                       {"idx", PC_SHUFFLE_IDX},
                                       {NULL, 0}};
  require_registers(verifier, pc_operand_type(op, 0));
  pc_require_type(verifier, "the offset", pc_operand_type(op, 1), pc_scalar_type(PC_I32));
  pc_require_type(verifier, "the width", pc_operand_type(op, 2), pc_scalar_type(PC_I32));
  op->shuffle = pc_require_enum(verifier, pc_require_attr(verifier, "mode", PC_ATTR_OPAQUE),
                                &(pc_enum){"#gpu.shuffle_mode", false, cases});
}

// Its list is the cluster's size, or 0 for a whole subgroup, and its stride.
void pc_verify_subgroup_reduce(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_operand_type(op, 0);
  require_registers(verifier, type);
  pc_require_type(verifier, "the result", pc_result(op)->type, type);
  op->combiner = pc_decode_combiner(verifier, pc_op_attr(op, "kind"), type->dtype);
  int64_t cluster[] = {optional_integer(verifier, "cluster_size", 1),
                       optional_integer(verifier, "cluster_stride", 1)};
  for (int i = 0; i < 2; i++)
    PC_REQUIRE(verifier,
               cluster[i] > 0 && cluster[i] <= INT16_MAX && !(cluster[i] & (cluster[i] - 1)),
               "a cluster's size and stride must be small powers of two");
  cluster[0] = pc_op_attr(op, "cluster_size") ? cluster[0] : 0;
  op->lists[0] = pc_attr_ints(verifier->arena, cluster, 2);
}

// The result is operand 0, or else comes from another lane's operand of the same type.
void pc_verify_lane_read(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_operand_type(op, 0);
  int values = op->kind == PC_OP_READLANE ? 1 : 2;
  require_registers(verifier, type);
  pc_require_type(verifier, "the result", pc_result(op)->type, type);
  for (int group = 1; pc_operand(op, group); group++)
    pc_require_type(verifier, "an operand", pc_operand_type(op, group),
                    group < values ? type : pc_scalar_type(PC_I32));
}

enum {
  QUAD_PERM,
  ROW_SHL,
  ROW_SHR,
  ROW_ROR,
  ROW_MIRROR,
  ROW_HALF_MIRROR,
  ROW_BCAST_15,
  ROW_BCAST_31
};

// A row is 16 lanes. `arguments` has the four lanes of a quad, or one distance.
static int64_t dpp_source(unsigned kind, const int64_t *arguments, int64_t lane) {
  int64_t row = lane & ~15, within = lane & 15;
  switch (kind) {
  case QUAD_PERM:
    return (lane & ~3) + arguments[lane & 3];
  case ROW_SHL:
    return within + arguments[0] < 16 ? lane + arguments[0] : PC_DPP_OUTSIDE;
  case ROW_SHR:
    return within >= arguments[0] ? lane - arguments[0] : PC_DPP_OUTSIDE;
  case ROW_ROR:
    return row + ((within - arguments[0]) & 15);
  case ROW_MIRROR:
    return lane ^ 15;
  case ROW_HALF_MIRROR:
    return lane ^ 7;
  case ROW_BCAST_15:
    return lane >= 16 ? row - 1 : PC_DPP_UNSPECIFIED;
  default:
    return lane >= 32 ? 31 : PC_DPP_UNSPECIFIED;
  }
}

// Its list has each lane's source.
void pc_verify_dpp(pc_verifier *verifier, pc_op *op) {
  static const pc_enum_case cases[] = {{"quad_perm", QUAD_PERM},
                                       {"row_shl", ROW_SHL},
                                       {"row_shr", ROW_SHR},
                                       {"row_ror", ROW_ROR},
                                       {"row_mirror", ROW_MIRROR},
                                       {"row_half_mirror", ROW_HALF_MIRROR},
                                       {"row_bcast_15", ROW_BCAST_15},
                                       {"row_bcast_31", ROW_BCAST_31},
                                       {NULL, 0}};
  pc_verify_lane_read(verifier, op);
  const pc_attr *name = pc_require_attr(verifier, "kind", PC_ATTR_OPAQUE);
  if (strstr(name->text, "<wave_"))
    pc_reject(verifier, PC_UNSUPPORTED, "shifts of a whole wave are not supported");
  unsigned kind = pc_require_enum(verifier, name, &(pc_enum){"#amdgpu.dpp_perm", false, cases});
  int64_t arguments[4] = {0}, sources[64];
  if (kind == QUAD_PERM) {
    const pc_attr *quad = pc_require_attr(verifier, "permArgument", PC_ATTR_LIST);
    for (int i = 0; i < 4; i++) {
      PC_REQUIRE(verifier,
                 quad->count == 4 && quad->items[i]->kind == PC_ATTR_SCALAR &&
                     quad->items[i]->bits < 4,
                 "quad_perm takes four lanes below 4");
      arguments[i] = (int64_t)quad->items[i]->bits;
    }
  } else if (kind <= ROW_ROR) {
    arguments[0] = pc_require_integer(verifier, "permArgument");
    PC_REQUIRE(verifier, arguments[0] >= 1 && arguments[0] <= 15, "the distance must be 1 to 15");
  }
  int64_t rows = optional_integer(verifier, "row_mask", 15),
          banks = optional_integer(verifier, "bank_mask", 15);
  bool gives_zero = optional_integer(verifier, "bound_ctrl", 0);
  for (int lane = 0; lane < PC_COUNT_OF(sources); lane++) {
    sources[lane] = dpp_source(kind, arguments, lane);
    if (!(rows >> lane / 16 & banks >> lane / 4 % 4 & 1) ||
        (sources[lane] == PC_DPP_OUTSIDE && !gives_zero))
      sources[lane] = PC_DPP_OLD;
  }
  op->lists[0] = pc_attr_ints(verifier->arena, sources, PC_COUNT_OF(sources));
}

static int64_t element_count(const pc_type *type) {
  int64_t count;
  return pc_checked_product(type->shape, type->rank, &count) ? count : -1;
}

static void refuse_modifiers(pc_verifier *verifier) {
  static const char *const units[] = {"reducePrecision", "negateA", "negateB",    "negateC",
                                      "clamp",           "blgp",    "tf32Enabled"};
  bool is_modified =
      optional_integer(verifier, "blocks", 1) != 1 || optional_integer(verifier, "cbsz", 0) ||
      optional_integer(verifier, "abid", 0) || optional_integer(verifier, "subwordOffset", 0);
  for (int i = 0; i < PC_COUNT_OF(units); i++)
    is_modified |= pc_op_attr(verifier->op, units[i]) != NULL;
  if (is_modified)
    pc_reject(verifier, PC_UNSUPPORTED,
              "blocks, broadcasts, negation, clamping and reduced precision are not supported");
}

void pc_verify_matrix(pc_verifier *verifier, pc_op *op) {
  refuse_modifiers(verifier);
  const pc_type *a = pc_operand_type(op, 0), *c = pc_operand_type(op, 2);
  pc_require_type(verifier, "the result", pc_result(op)->type, c);
  int64_t shape[3];
  for (int i = 0; i < 3; i++)
    shape[i] = op->kind == PC_OP_MMA_SYNC
                   ? pc_require_ints(verifier, "mmaShape", 3)->ints[i]
                   : pc_require_integer(verifier, (const char *[]){"m", "n", "k"}[i]);
  // On RDNA3 a lane holds a whole row of A.
  pc_matrix_family family = op->kind == PC_OP_MFMA         ? PC_MFMA
                            : op->kind == PC_OP_MMA_SYNC   ? PC_MMA_SYNC
                            : element_count(a) == shape[2] ? PC_WMMA_RDNA3
                                                           : PC_WMMA_RDNA4;
  op->layout = pc_find_matrix_layout(family, shape[0], shape[1], shape[2], a->dtype);
  bool fits = op->layout && pc_dtype_bits(pc_operand_type(op, 1)->dtype) == op->layout->input_bits;
  for (pc_matrix_operand operand = PC_MATRIX_A; fits && operand <= PC_MATRIX_C; operand++) {
    const pc_type *type = pc_operand_type(op, (int)operand);
    require_registers(verifier, type);
    fits = element_count(type) == pc_matrix_fragment_size(op->layout, operand) &&
           pc_dtype_is_float(type->dtype) == pc_dtype_is_float(c->dtype);
  }
  if (!fits || (!pc_dtype_is_float(c->dtype) && (a->dtype != PC_I8 || c->dtype != PC_I32)))
    pc_reject(verifier, PC_UNSUPPORTED, "the shape %s on %s and %s is not supported",
              pc_format_list(shape, 3).text, pc_type_format(a).text, pc_type_format(c).text);
}

static void require_indices_for(pc_verifier *verifier, const pc_op *op, int group) {
  PC_REQUIRE(verifier, op->operands[group + 1].count == pc_operand_type(op, group)->rank,
             "each dim needs an index");
}

void pc_verify_transpose_load(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  require_indices_for(verifier, op, 0);
  pc_require_same_elements(verifier, pc_operand_type(op, 0), type);
  int bits = pc_dtype_bits(type->dtype);
  if (type->rank != 1 || (bits != 8 && bits != 16) || type->shape[0] != 64 / bits)
    pc_reject(verifier, PC_UNSUPPORTED, "only 64 bits of 8-bit or 16-bit elements are supported");
}

// Its list is the number of elements that a lane moves.
void pc_verify_gather_to_lds(pc_verifier *verifier, pc_op *op) {
  require_indices_for(verifier, op, 0);
  require_indices_for(verifier, op, 2);
  pc_require_same_elements(verifier, pc_operand_type(op, 0), pc_operand_type(op, 2));
  int64_t bytes = pc_require_integer(verifier, "transfer_bytes");
  int64_t size = (int64_t)pc_dtype_size(pc_operand_type(op, 0)->dtype);
  // The hardware pads pieces of other sizes.
  if ((bytes != 4 && bytes != 16) || bytes < size)
    pc_reject(verifier, PC_UNSUPPORTED, "only transfers of 4 or 16 bytes are supported");
  op->lists[0] = pc_attr_ints(verifier->arena, (int64_t[]){bytes / size}, 1);
}

// ---- Mappings

// An entry is head<x>, <y>, <z>, <z:1>, <linear_dim_0> or <0>. `*place` is lowest for the dim that
// varies fastest.
static pc_mapping decode_entry(const pc_attr *entry, int64_t *place) {
  static const struct {
    const char *head;
    pc_mapping mapping;
  } heads[] = {
      {"#gpu.thread<", PC_TO_THREADS},   {"#gpu.warp<", PC_TO_SUBGROUPS},
      {"#gpu.lane<", PC_TO_LANES},       {"#iree_gpu.lane_id<", PC_TO_LANES},
      {"#gpu.block<", PC_TO_WORKGROUPS}, {"#iree_codegen.workgroup_mapping<", PC_TO_WORKGROUPS}};
  for (int i = 0; entry->kind == PC_ATTR_OPAQUE && i < PC_COUNT_OF(heads); i++) {
    size_t length = strlen(heads[i].head);
    if (strncmp(entry->text, heads[i].head, length) != 0)
      continue;
    const char *name = entry->text + length;
    *place = pc_min(strtoll(name + strcspn(name, "0123456789"), NULL, 10), INT32_MAX) +
             (*name >= 'x' && *name <= 'z' ? *name - 'x' : 0);
    return heads[i].mapping;
  }
  return PC_UNMAPPED;
}

void pc_decode_mapping(pc_verifier *verifier, pc_op *op, int rank) {
  const pc_attr *entries = pc_op_attr(op, "mapping");
  bool has_entries = entries && entries->kind == PC_ATTR_LIST && entries->count == rank;
  int64_t places[PC_MAX_INDICES], order[PC_MAX_INDICES];
  op->mapping = PC_UNMAPPED;
  for (int d = 0; d < rank; d++) {
    places[d] = -d;
    pc_mapping mapping = has_entries ? decode_entry(entries->items[d], &places[d]) : PC_UNMAPPED;
    op->mapping = d == 0 || mapping == op->mapping ? mapping : PC_UNMAPPED;
    int at = d;
    for (; at > 0 && places[order[at - 1]] > places[d]; at--)
      order[at] = order[at - 1];
    order[at] = d;
  }
  op->lists[PC_FORALL_ORDER] = pc_attr_ints(verifier->arena, order, rank);
}

bool pc_needs_launch(const pc_function *function) {
  bool is_mapped = false, has_tensors = false;
  PC_WALK (op, function->body) {
    if (pc_op_is(op->kind, PC_THREADS))
      return true;
    is_mapped |= op->kind == PC_OP_FORALL && op->mapping > PC_TO_WORKGROUPS;
    for (int i = 0; i < op->results.count; i++)
      has_tensors |= op->results.items[i]->type->kind == PC_TENSOR && op->kind != PC_OP_EMPTY &&
                     op->kind != PC_OP_CONSTANT;
  }
  return is_mapped && !has_tensors && function->grid.workgroup_size[0];
}
