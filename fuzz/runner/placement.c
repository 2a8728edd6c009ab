#include "fuzz/runner/placement.h"

#include "check/problem/operator.h"

enum { GUARD_BYTES = 64 };

typedef struct placed {
  pc_view *view, original;
  bool is_written;
  pc_tensor buffer, snapshot;
} placed;

static void draw_gaps(pc_random *random, bool may_permute, pc_view *view) {
  int order[PC_MAX_RANK] = {0};
  bool is_permuted = pc_chance(random, 15) && may_permute;
  if (is_permuted)
    pc_shuffled(random, order, view->rank);
  int gapped_dim = view->rank > 0 && pc_chance(random, 50) ? pc_below(random, view->rank) : -1;
  int64_t stride = 1;
  for (int i = view->rank - 1; i >= 0; i--) {
    int dim = is_permuted ? order[i] : i;
    // A gap is a few elements, or a whole number of 16-byte words; never more than the row itself.
    if (i == gapped_dim)
      stride += pc_chance(random, 50) ? pc_between(random, 1, pc_min(stride, 3))
                                      : -stride & pc_min(stride - 1, 15);
    view->strides[dim] = stride;
    stride *= pc_max(view->shape[dim], 1);
  }
}

static void draw_strides(pc_random *random, uint64_t lacks, const pc_descriptor *op, int index,
                         pc_view *view) {
  if (lacks & PC_BIT(PC_STRIDED_VIEWS))
    return;
  if (op->entry == PC_ENTRY_solve) {
    // The layout is part of the problem.
    const pc_problem *problem = &op->solve.problem;
    pc_problem_tensors tensors = pc_operators[problem->op]->list_tensors(problem);
    const pc_problem_tensor *tensor = &tensors.items[index ? index - 1 : tensors.input_count];
    pc_view in_memory = pc_in_memory_order(tensor, view);
    draw_gaps(random, false, &in_memory);
    *view = pc_in_logical_order(tensor, &in_memory);
    return;
  }
  // A convolution's layout lies in its strides.
  uint64_t layouts = PC_BIT(PC_CHANNELS_FIRST) | PC_BIT(PC_CHANNELS_LAST) |
                     PC_BIT(PC_OTHER_LAYOUTS) | PC_BIT(PC_PERMUTED_K);
  if (!(lacks & layouts) || pc_view_is_dense(view))
    draw_gaps(random, !(lacks & layouts), view);
}

static pc_status place_view(pc_placement *placement, pc_descriptor *op, int index, placed *entry,
                            pc_diag *diag) {
  pc_view *view = pc_descriptor_views(op).views[index];
  *entry = (placed){.view = view, .original = *view, .is_written = index == 0};
  pc_random *random = &placement->random;
  uint64_t lacks = placement->table.support.lacks;
  draw_strides(random, lacks, op, index, view);
  int64_t size = (int64_t)pc_dtype_size(view->dtype);
  int64_t start = GUARD_BYTES + (pc_chance(random, 60) && !(lacks & PC_BIT(PC_UNALIGNED_VIEWS))
                                     ? pc_between(random, 0, 16 / size) * size
                                     : 0);
  int64_t bytes = start + pc_view_span(view) * size + GUARD_BYTES;
  PC_TRY(pc_tensor_create(PC_I8, 1, &bytes, &entry->buffer, diag));
  memset(entry->buffer.view.data, PC_POISON_BYTE, (size_t)bytes);
  view->data = (char *)entry->buffer.view.data + start;
  pc_view_copy(view, &entry->original, NULL);
  return pc_tensor_clone(&entry->buffer, &entry->snapshot, diag);
}

// Takes the results out, puts them in the snapshot too, and then nothing else may differ from it.
static pc_status collect(placed *entry, pc_diag *diag) {
  const char *before = entry->snapshot.view.data, *after = entry->buffer.view.data;
  if (entry->is_written) {
    pc_view in_snapshot = *entry->view;
    in_snapshot.data = (char *)before + ((char *)entry->view->data - after);
    pc_view_copy(&entry->original, entry->view, NULL);
    pc_view_copy(&in_snapshot, entry->view, NULL);
  }
  if (memcmp(before, after, (size_t)entry->buffer.view.shape[0]) == 0)
    return PC_OK;
  ptrdiff_t at = 0;
  while (before[at] == after[at])
    at++;
  return PC_FAIL(
      diag, PC_WRONG, "a stray write at byte %td from the start of %s %s with strides %s",
      after + at - (char *)entry->view->data, entry->is_written ? "the output" : "the input",
      pc_view_format_type(entry->view).text,
      pc_format_list(entry->view->strides, entry->view->rank).text);
}

static pc_status forward(void *state, pc_descriptor *op, pc_diag *diag) {
  pc_placement *placement = state;
  pc_view_list list = pc_descriptor_views(op);
  placed views[PC_MAX_DESCRIPTOR_VIEWS];
  pc_status status = PC_OK;
  int count = 0;
  for (; count < list.count && status == PC_OK; count++)
    status = place_view(placement, op, count, &views[count], diag);
  if (status == PC_OK)
    status = pc_call_backend(placement->inner, op, diag);
  for (int i = 0; i < count; i++) {
    if (status == PC_OK)
      status = collect(&views[i], diag);
    pc_tensor_release(&views[i].buffer);
    pc_tensor_release(&views[i].snapshot);
  }
  return status;
}

const pc_backend *pc_place(pc_placement *placement, const pc_backend *inner, uint64_t number) {
  if (number == 0 || !inner)
    return inner;
  placement->table = pc_relay_like(&placement->relay, inner);
  placement->relay = (pc_relay){forward, placement};
  placement->inner = inner;
  placement->random = pc_random_for(number, 0);
  return &placement->table;
}
