// Lowering a function, an op at a time, and settling its grid.
#include "interp/simt/lowering.h"

#include <inttypes.h>

int64_t pc_reg_count_of(const pc_type *type) {
  int64_t count;
  if (type->kind == PC_MEMREF)
    return PC_MEMREF_SIZES + 2 * type->rank;
  return pc_checked_product(type->shape, type->rank, &count) ? count : PC_INDEX_LIMIT;
}

pc_reg *pc_define_regs(pc_lowering *lowering, const pc_value *value) {
  const pc_type *type = value->type;
  if (type->kind == PC_TENSOR && pc_count_dynamic(type->shape, type->rank))
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "threads cannot hold a %s",
                    pc_type_format(type).text);
  lowering->values[value->slot] = pc_new_regs(lowering, pc_reg_count_of(type));
  return lowering->values[value->slot].items;
}

pc_reg pc_index_operand(pc_lowering *lowering, const pc_value *value) {
  return pc_emit_to_index(lowering, value->type->dtype, pc_reg_of(lowering, value));
}

void pc_list_regs(pc_lowering *lowering, const int64_t *entries, int count, const pc_values *values,
                  pc_reg *regs) {
  for (int i = 0, used = 0; i < count; i++)
    regs[i] = entries[i] == PC_DYNAMIC ? pc_index_operand(lowering, values->items[used++])
                                       : pc_int_reg(lowering, entries[i]);
}

void pc_mixed_regs(pc_lowering *lowering, const pc_op *op, int group, pc_reg *regs) {
  const pc_attr *list = pc_op_list(op, group);
  pc_list_regs(lowering, list->ints, list->count, &op->operands[group], regs);
}

void pc_lower_block(pc_lowering *lowering, const pc_block *block) {
  const pc_op *outer = lowering->op;
  if (++lowering->depth > pc_limit(PC_LIMIT_NESTING))
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "threads cannot run calls that are nested so deeply");
  for (const pc_op *op = block->first; op != block->last; op = op->next) {
    lowering->op = op;
    if (!pc_lower_scalars(lowering, op) && !pc_lower_vectors(lowering, op) &&
        !pc_lower_views(lowering, op) && !pc_lower_access(lowering, op) &&
        !pc_lower_control(lowering, op) && !pc_lower_loop_nests(lowering, op) &&
        !pc_lower_threads(lowering, op) && !pc_lower_subgroup(lowering, op) &&
        !pc_lower_matrix(lowering, op))
      pc_lower_plainly(lowering, op);
  }
  lowering->depth--;
  lowering->op = outer;
}

// ---- The grid

static bool tells_threads_apart(const pc_op *op) {
  if (op->kind == PC_OP_FORALL)
    return op->mapping != PC_UNMAPPED && op->mapping != PC_TO_WORKGROUPS;
  return pc_op_is(op->kind, PC_THREADS) && op->kind != PC_OP_WORKGROUP_ID &&
         op->kind != PC_OP_WORKGROUP_COUNT && op->kind != PC_OP_BLOCK_ID &&
         op->kind != PC_OP_GRID_DIM;
}

static void settle_workgroup(pc_lowering *lowering, const pc_launch_grid *given) {
  pc_code *code = lowering->code;
  const pc_launch_grid *own = &code->function->grid;
  pc_launch_grid *grid = &code->grid;
  memcpy(grid->workgroup_count, (given->workgroup_count[0] ? given : own)->workgroup_count,
         sizeof grid->workgroup_count);
  memcpy(grid->workgroup_size, (given->workgroup_size[0] ? given : own)->workgroup_size,
         sizeof grid->workgroup_size);
  grid->subgroup_size = given->subgroup_size ? given->subgroup_size : own->subgroup_size;
  lowering->has_counts = grid->workgroup_count[0] != 0;

  bool has_threads = false;
  PC_WALK (op, code->function->body) {
    has_threads |= tells_threads_apart(op);
    code->is_for_amd |= strncmp(pc_op_name(op->kind), "amdgpu.", strlen("amdgpu.")) == 0;
    if (!grid->subgroup_size && pc_is_matrix_op(op->kind))
      grid->subgroup_size = pc_matrix_lane_count(op->layout);
  }
  if (has_threads && !grid->workgroup_size[0])
    pc_cannot_lower(lowering, PC_UNSUPPORTED,
                    "@%s does not say how many threads a workgroup has; gpu.known_block_size would",
                    code->function->name);
  for (int axis = 0; axis < 3; axis++)
    if (!has_threads && (!lowering->has_counts || !grid->workgroup_size[0]))
      grid->workgroup_size[axis] = 1;

  int64_t threads = 0;
  const int64_t *size = grid->workgroup_size;
  if (size[0] < 1 || size[1] < 1 || size[2] < 1 || !pc_checked_product(size, 3, &threads) ||
      threads > PC_MAX_THREADS || grid->subgroup_size < 0 || grid->subgroup_size > PC_MAX_THREADS)
    pc_cannot_lower(lowering, PC_UNSUPPORTED,
                    "a workgroup of %s threads in subgroups of %" PRId64
                    " is not within 1 to %d threads",
                    pc_format_list(size, 3).text, grid->subgroup_size, PC_MAX_THREADS);
  code->thread_count = (int)threads;
}

static void settle_counts(pc_lowering *lowering) {
  int64_t *counts = lowering->code->grid.workgroup_count, total;
  const char *name = lowering->code->function->name;
  if (!lowering->has_counts && lowering->uses_workgroup_ids)
    pc_cannot_lower(lowering, PC_UNSUPPORTED,
                    "@%s does not say how many workgroups run it; gpu.known_grid_size would", name);
  if (!lowering->has_counts || (lowering->most_workgroup_trips && !lowering->uses_workgroup_ids))
    memcpy(counts, (int64_t[]){pc_max(lowering->most_workgroup_trips, 1), 1, 1},
           3 * sizeof *counts);
  if (counts[0] < 0 || counts[1] < 0 || counts[2] < 0 || !pc_checked_product(counts, 3, &total) ||
      total >= INT32_MAX)
    pc_cannot_lower(lowering, PC_LIMIT, "the %s workgroups of @%s are not within 0 to 2^31",
                    pc_format_list(counts, 3).text, name);
}

typedef struct job {
  pc_lowering lowering;
  const pc_launch_grid *grid;
  const pc_cell *arguments;
} job;

static void lower(void *context) {
  job *work = context;
  pc_lowering *lowering = &work->lowering;
  const pc_function *function = lowering->function;
  if (function->result_types.count)
    pc_cannot_lower(lowering, PC_UNSUPPORTED,
                    "@%s is run by many threads, and so cannot have results", function->name);
  settle_workgroup(lowering, work->grid);
  for (int i = 0; i < PC_PRESET_REG_COUNT; i++)
    pc_new_reg(lowering, (pc_reg_facts){0});
  lowering->values = PC_NEW(lowering->arena, pc_regs, function->slot_count);
  pc_lower_arguments(lowering, work->arguments);
  pc_lower_block(lowering, function->body);
  // Each allocation has one place for its elements, so an older one must not outlive a newer.
  if (lowering->allocates_in_loop && lowering->carries_memrefs)
    pc_cannot_lower(
        lowering, PC_UNSUPPORTED,
        "@%s allocates in a loop and carries a memref around one, which threads cannot do",
        function->name);
  settle_counts(lowering);
  lowering->op = function->body->last;
  pc_add_instruction(lowering, PC_DO_RETURN, NULL, 0, 0);
  pc_finish_code(lowering);
}

pc_status pc_lower_function(pc_arena *arena, const pc_function *function,
                            const pc_launch_grid *grid, const pc_cell *arguments, pc_code *code,
                            pc_diag *diag) {
  *code = (pc_code){.function = function};
  job work = {{arena, code, .function = function}, grid, arguments};
  return pc_arena_guard(arena, lower, &work, diag);
}
