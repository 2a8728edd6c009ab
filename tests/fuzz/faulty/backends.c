// Backends named ENTRY:FAULT, which are `sim` with one thing wrong. ENTRY is an entry point or
// "all". FAULT is one of:
//   value      flips the lowest bit of the last element
//   unwritten  puts back the last element that the kernel changed
//   stray      writes to a gap between the view's elements, if it has one
//   decline    answers PC_UNSUPPORTED
#include "interp/tensor/tensor.h"

#include <stdlib.h>

// The linker sends the command line's calls of pc_backend_open() to the first of these.
pc_status open_backend(const char *name, pc_backend *backend,
                       pc_diag *diag) __asm__("__wrap_pc_backend_open");
pc_status open_real_backend(const char *name, pc_backend *backend,
                            pc_diag *diag) __asm__("__real_pc_backend_open");

typedef struct faulty {
  pc_backend sim;
  pc_span entry;
  const char *fault;
} faulty;

static bool has_fault(const faulty *state, const char *entry, const char *fault) {
  return (pc_span_is(state->entry, entry) || pc_span_is(state->entry, "all")) &&
         strcmp(state->fault, fault) == 0;
}

static void flip(const pc_view *view, int64_t offset) {
  size_t size = pc_dtype_size(view->dtype);
  pc_store_bits(view->data, size, offset, pc_load_bits(view->data, size, offset) ^ 1);
}

static void undo_last_change(const pc_view *view, const pc_view *before) {
  int64_t offset = -1;
  uint64_t bits = 0;
  PC_FOR_EACH_POSITION (position, view) {
    if (pc_view_load(view, position) != pc_view_load(before, position)) {
      offset = pc_view_offset(view, position);
      bits = pc_view_load(before, position);
    }
  }
  if (offset >= 0)
    pc_store_bits(view->data, pc_dtype_size(view->dtype), offset, bits);
}

static void write_to_gap(const pc_view *view) {
  size_t span = (size_t)pc_view_span(view);
  char *is_element = calloc(span + 1, 1);
  if (!is_element)
    abort();
  PC_FOR_EACH_POSITION (position, view)
    is_element[pc_view_offset(view, position)] = true;
  if (strlen(is_element) < span)
    flip(view, (int64_t)strlen(is_element));
  free(is_element);
}

static void spoil(const faulty *state, const char *entry, const pc_view *view,
                  const pc_view *before) {
  if (has_fault(state, entry, "value") && pc_view_count(view) > 0)
    flip(view, pc_view_span(view) - 1);
  if (has_fault(state, entry, "unwritten"))
    undo_last_change(view, before);
  if (has_fault(state, entry, "stray"))
    write_to_gap(view);
}

#define ENTRY(name, desc_type, written)                                                            \
  static pc_status faulty_##name(void *context, const desc_type *op, pc_diag *diag) {              \
    const faulty *state = context;                                                                 \
    if (has_fault(state, #name, "decline"))                                                        \
      return PC_FAIL(diag, PC_UNSUPPORTED, "declined on purpose");                                 \
    pc_tensor before;                                                                              \
    PC_TRY(pc_tensor_clone(&(pc_tensor){.view = op->written}, &before, diag));                     \
    pc_status status = state->sim.name(state->sim.state, op, diag);                                \
    spoil(state, #name, &op->written, &before.view);                                               \
    pc_tensor_release(&before);                                                                    \
    return status;                                                                                 \
  }
ENTRY(im2col, pc_im2col_desc, output)
ENTRY(pad, pc_pad_desc, result)
ENTRY(transfer_read, pc_transfer_desc, vector)
ENTRY(transfer_write, pc_transfer_desc, memory)
ENTRY(conv, pc_conv_desc, output)

static void close_faulty(void *context) {
  faulty *state = context;
  pc_backend_close(&state->sim);
  free(state);
}

pc_status open_backend(const char *name, pc_backend *backend, pc_diag *diag) {
  const char *colon = name ? strchr(name, ':') : NULL;
  if (!colon)
    return open_real_backend(name, backend, diag);
  pc_backend sim;
  PC_TRY(open_real_backend("sim", &sim, diag));
  faulty *state = malloc(sizeof *state);
  if (!state)
    abort();
  *state = (faulty){sim, {name, (size_t)(colon - name)}, colon + 1};
  *backend = (pc_backend){.version = PC_BACKEND_VERSION,
                          .name = name,
                          .device = "wrong on purpose",
                          .state = state,
                          .im2col = faulty_im2col,
                          .pad = faulty_pad,
                          .transfer_read = faulty_transfer_read,
                          .transfer_write = faulty_transfer_write,
                          .conv = faulty_conv,
                          .close = close_faulty};
  return PC_OK;
}
