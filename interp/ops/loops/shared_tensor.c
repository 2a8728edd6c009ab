#include "interp/ops/loops/shared_tensor.h"

// A thread changes few elements, so the others are skipped this many at a time.
enum { RUN = 64 };

static bool same_element(pc_scalar a, pc_scalar b) {
  return a.is_undefined == b.is_undefined && (a.is_undefined || a.bits == b.bits);
}

// A dense tensor's flags, which are set where it is undefined.
typedef struct flags {
  const uint8_t *bytes;
  bool is_splat;
} flags;

static flags flags_of(const pc_tensor *tensor) {
  pc_view view = pc_tensor_undefined_view(tensor);
  return (flags){view.data, pc_view_span(&view) == 1};
}

static bool run_has_no(flags of, bool flag, int64_t first, int64_t count) {
  return of.is_splat ? of.bytes[0] != flag : !memchr(of.bytes + first, flag, (size_t)count);
}

int64_t pc_next_change(const pc_tensor *before, const pc_tensor *after, int64_t first) {
  int64_t count = pc_tensor_count(after), size = (int64_t)pc_dtype_size(after->view.dtype);
  if (first < count && !same_element(pc_tensor_get(after, first), pc_tensor_get(before, first)))
    return first;
  flags old_flags = flags_of(before), new_flags = flags_of(after);
  for (; first < count; first += RUN) {
    int64_t length = pc_min(RUN, count - first);
    if (run_has_no(new_flags, false, first, length) && run_has_no(old_flags, false, first, length))
      continue;
    if (run_has_no(new_flags, true, first, length) && run_has_no(old_flags, true, first, length) &&
        memcmp((char *)before->view.data + first * size, (char *)after->view.data + first * size,
               (size_t)(length * size)) == 0)
      continue;
    for (int64_t i = first; i < first + length; i++)
      if (!same_element(pc_tensor_get(after, i), pc_tensor_get(before, i)))
        return i;
  }
  return count;
}

static pc_status start(const pc_tensor *before, pc_shared_tensor *shared, pc_diag *diag) {
  PC_TRY(pc_tensor_clone(before, &shared->merged, diag));
  PC_TRY(pc_tensor_create(PC_I1, before->view.rank, before->view.shape, &shared->changed, diag));
  return pc_tensor_fill(&shared->changed, (pc_scalar){0}, diag);
}

pc_status pc_merge_changes(const pc_exec *exec, const pc_tensor *before, const pc_tensor *after,
                           pc_shared_tensor *shared) {
  if (!shared->merged.storage)
    PC_TRY(start(before, shared, exec->diag));
  const pc_view *wanted = &shared->merged.view;
  if (!pc_view_same_shape(&before->view, wanted) || !pc_view_same_shape(&after->view, wanted))
    return PC_UNDEFINED_BEHAVIOUR(exec, "the threads share a %s, but one turns a %s into a %s",
                                  pc_view_format_type(wanted).text,
                                  pc_view_format_type(&before->view).text,
                                  pc_view_format_type(&after->view).text);
  uint8_t *changed = shared->changed.view.data;
  int64_t count = pc_tensor_count(after);
  for (int64_t i = 0; (i = pc_next_change(before, after, i)) < count; i++) {
    pc_scalar element = pc_tensor_get(after, i);
    element.is_undefined |= changed[i] && !same_element(element, pc_tensor_get(&shared->merged, i));
    changed[i] = true;
    PC_TRY(pc_tensor_set(&shared->merged, i, element, exec->diag));
  }
  return pc_spend(exec->steps, count / RUN, exec->diag);
}

void pc_shared_tensor_release(pc_shared_tensor *shared) {
  pc_tensor_drop(&shared->merged);
  pc_tensor_drop(&shared->changed);
}
