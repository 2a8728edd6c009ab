// Races between the iterations of a parallel loop, through memrefs. The iterations run one after
// another, and each element remembers one iteration that read it and one that wrote it. A write
// that leaves the element as it was is harmless: tiles that overlap make such writes.
#include "interp/exec/memory_rules.h"
#include "interp/exec/memref.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct stamp {
  int64_t read, written; // Iterations; 0 for none.
} stamp;

// A write to an element that another iteration has used, until it shows whether it changes it.
typedef struct pc_contested_write {
  const pc_op *op;
  pc_tensor buffer;
  int64_t element;
  pc_scalar before;
} pc_contested_write;

static bool may_write_memref(const pc_op *op) {
  return (pc_op_is(op->kind, PC_WRITES) || op->kind == PC_OP_CALL) && pc_has_memref_operand(op);
}

void pc_open_parallel_loop(pc_exec *exec, const pc_op *op, pc_parallel_loop *loop) {
  pc_run_context *state = exec->state;
  PC_WALK (inner, op->regions[0]) {
    if (may_write_memref(inner)) {
      *loop = (pc_parallel_loop){state, state->parallel, op, state->iterations + 1,
                                 .checked_accesses = state->checks_accesses};
      state->parallel = loop;
      exec->inspects_ops = state->checks_accesses = true;
      return;
    }
  }
}

void pc_next_parallel_iteration(pc_parallel_loop *loop) {
  if (loop->state)
    loop->current = ++loop->state->iterations;
}

void pc_close_parallel_loop(const pc_parallel_loop *loop) {
  if (!loop->state)
    return;
  loop->state->parallel = loop->outer;
  loop->state->checks_accesses = loop->checked_accesses;
}

// Each processor that a loop is mapped to has its own stack, and each workgroup its own workgroup
// memory, wherever the op that allocates it stands.
static bool is_private_to_iterations(const pc_op *loop, const pc_type *type,
                                     const pc_buffer_state *buffer) {
  if (loop->mapping == PC_UNMAPPED)
    return false;
  pc_memory_space space = pc_memory_space_of(type);
  if (space == PC_WORKGROUP_MEMORY)
    return loop->mapping == PC_TO_WORKGROUPS;
  return buffer->is_on_stack || space == PC_PRIVATE_MEMORY;
}

// Whether `iteration` is, or lies within, an earlier iteration of an open loop.
static bool is_concurrent(const pc_parallel_loop *loop, int64_t iteration, const pc_type *type,
                          const pc_buffer_state *buffer) {
  for (; loop && iteration < loop->current; loop = loop->outer)
    if (iteration >= loop->first)
      return !is_private_to_iterations(loop->op, type, buffer);
  return false;
}

static pc_status report_race(pc_diag *diag, const char *verb, int64_t element, const char *other) {
  return PC_FAIL(diag, PC_UNDEFINED,
                 "undefined behaviour: a race: this %s element %" PRId64
                 " of a buffer, which another iteration of a parallel loop %s",
                 verb, element, other);
}

static pc_status contest(pc_run_context *run, const pc_op *op, const pc_tensor *buffer,
                         int64_t element) {
  if (run->contested_count == run->contested_room) {
    size_t room = 2 * run->contested_room + 16;
    pc_contested_write *grown = reallocarray(run->contested, room, sizeof *grown);
    if (!grown)
      return PC_OUT_OF_MEMORY(&run->diag);
    run->contested = grown;
    run->contested_room = room;
  }
  run->contested[run->contested_count++] =
      (pc_contested_write){op, pc_tensor_share(buffer), element, pc_tensor_get(buffer, element)};
  return PC_OK;
}

static pc_status check_element(pc_run_context *run, const pc_access *access,
                               const pc_tensor *buffer, int64_t element) {
  const pc_buffer_state *state = pc_buffer_state_of(buffer);
  const pc_type *type = access->operand->type;
  stamp *last = (stamp *)state->stamps.view.data + element;
  bool other_wrote = is_concurrent(run->parallel, last->written, type, state),
       other_read = is_concurrent(run->parallel, last->read, type, state);
  if (!access->is_write) {
    last->read = other_read ? last->read : run->iterations;
    return other_wrote ? report_race(&run->diag, "reads", element, "writes") : PC_OK;
  }
  if (!other_wrote && !other_read) {
    last->written = run->iterations;
    return PC_OK;
  }
  // From here on, the other iteration counts on the value that it wrote.
  if (other_wrote)
    *last = (stamp){last->written, run->iterations};
  return contest(run, access->op, buffer, element);
}

static pc_status check_elements(pc_run_context *run, const pc_access *access) {
  int64_t start;
  pc_tensor buffer = pc_tensor_buffer(access->elements, &start);
  pc_buffer_state *state;
  PC_TRY(pc_buffer_state_for(&buffer, &state, &run->diag));
  if (!state->stamps.storage) {
    PC_TRY(pc_tensor_create(PC_I64, 2, (int64_t[]){buffer.view.shape[0], 2}, &state->stamps,
                            &run->diag));
    PC_TRY(pc_tensor_fill(&state->stamps, (pc_scalar){0}, &run->diag));
  }
  pc_view distinct = access->elements->view;
  for (int d = 0; d < distinct.rank && !access->mask; d++)
    distinct.shape[d] = distinct.strides[d] ? distinct.shape[d] : pc_min(distinct.shape[d], 1);
  PC_FOR_EACH_POSITION (position, &distinct)
    if (!access->mask || pc_view_load(access->mask, position))
      PC_TRY(check_element(run, access, &buffer, start + pc_view_offset(&distinct, position)));
  return PC_OK;
}

void pc_check_for_race(const pc_exec *exec, const pc_access *access) {
  pc_status status = check_elements(exec->state, access);
  if (status != PC_OK)
    pc_fail_access(exec, access->op, status);
}

void pc_settle_contested_writes(const pc_exec *exec, const pc_op *op) {
  pc_run_context *run = exec->state;
  while (run->contested_count && run->contested[run->contested_count - 1].op == op) {
    pc_contested_write *write = &run->contested[--run->contested_count];
    pc_scalar after = pc_tensor_get(&write->buffer, write->element);
    if (run->status == PC_OK &&
        (after.is_undefined != write->before.is_undefined || after.bits != write->before.bits))
      pc_fail_access(exec, op,
                     report_race(&run->diag, "changes", write->element, "reads or writes"));
    pc_tensor_drop(&write->buffer);
  }
}

void pc_release_contested_writes(pc_run_context *state) {
  while (state->contested_count)
    pc_tensor_drop(&state->contested[--state->contested_count].buffer);
  free(state->contested);
  state->contested = NULL;
  state->contested_room = 0;
}
