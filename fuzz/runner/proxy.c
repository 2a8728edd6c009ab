// The backend that stands for an isolated plugin: it lays out each op's views, and collects.
#include "check/support/command.h"
#include "fuzz/runner/child.h"
#include "gpu/runtime/plugin.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 256, VECTOR_BYTES = 16, LEAST_SLOT_BYTES = 1 << 20, WORK_OF_A_SMALL_OP = 20000000 };

typedef struct proxy {
  pc_relay relay; // First, so that the table's state is the proxy too.
  pc_child child;
  pc_support support;
  char device[280];
  char *slots;
  size_t slot_bytes;
  bool has_hung;
  double slowest; // Of the ops that it did answer.
} proxy;

static size_t span_bytes(const pc_view *view) {
  return (size_t)pc_view_span(view) * pc_dtype_size(view->dtype);
}

static pc_status reserve(proxy *self, size_t bytes, pc_diag *diag) {
  size_t wanted = (size_t)pc_ceil_div((int64_t)(PC_ROUND_COUNT * (bytes + 2 * (size_t)MARGIN)),
                                      LEAST_SLOT_BYTES) *
                  LEAST_SLOT_BYTES;
  if (self->slots && wanted <= self->slot_bytes)
    return PC_OK;
  if (self->slots)
    munmap(self->slots, PC_SLOT_COUNT * self->slot_bytes);
  self->slots = NULL;
  self->slot_bytes = 0;
  void *slots = MAP_FAILED;
  if (ftruncate(self->child.memory, (off_t)(PC_MAILBOX_BYTES + PC_SLOT_COUNT * wanted)) == 0)
    slots = mmap(NULL, PC_SLOT_COUNT * wanted, PROT_READ | PROT_WRITE, MAP_SHARED,
                 self->child.memory, PC_MAILBOX_BYTES);
  if (slots == MAP_FAILED)
    return PC_FAIL(diag, PC_LIMIT, "cannot map the plugin's buffers: %m");
  self->slots = slots;
  self->slot_bytes = wanted;
  return PC_OK;
}

// A view in a slot, and the poisoned bytes in which it lies.
typedef struct laid_out {
  pc_view view;
  char *begin, *end;
} laid_out;

// At the start a view keeps its alignment. At the end it touches the guard, as far as the plugin
// can take the alignment that this gives.
static laid_out lay_out(const proxy *self, const pc_view *view, int slot, int round) {
  char *start = self->slots + (size_t)slot * self->slot_bytes, *end = start + self->slot_bytes;
  size_t bytes = span_bytes(view);
  laid_out laid = {*view, start, end};
  if (round == PC_AT_START) {
    laid.view.data = start + (uintptr_t)view->data % VECTOR_BYTES;
    laid.end = (char *)laid.view.data + bytes + MARGIN;
  } else {
    laid.view.data = end - bytes -
                     (self->support.lacks & PC_BIT(PC_UNALIGNED_VIEWS) ? -bytes % VECTOR_BYTES : 0);
    laid.begin = (char *)laid.view.data - MARGIN;
  }
  return laid;
}

static pc_status stray(pc_diag *diag, const char *what, int64_t offset, const char *name,
                       const pc_view *view) {
  return PC_FAIL(diag, PC_WRONG,
                 "%s at byte %" PRId64 " of the %s, a %s with strides %s that spans %zu bytes",
                 what, offset, name, pc_view_format_type(view).text,
                 pc_format_list(view->strides, view->rank).text, span_bytes(view));
}

static pc_status describe_crash(const proxy *self, const pc_view_list *parts, pc_diag *diag) {
  const pc_mailbox *mailbox = self->child.mailbox;
  int slot = mailbox->fault_slot;
  if (slot < 0 || slot >= parts->count)
    return PC_CRASHED;
  bool is_in_slot = (uint64_t)mailbox->fault_offset < self->slot_bytes;
  return stray(diag, is_in_slot ? "a write" : "a stray access",
               mailbox->fault_offset -
                   (int64_t)mailbox->offsets[mailbox->round != PC_AT_START][slot],
               parts->names[slot], parts->views[slot]);
}

// Poisons the elements too, after which all of the bytes must be poison.
static pc_status check_surroundings(const laid_out *laid, const char *name, pc_diag *diag) {
  static const uint64_t poison = 0x0101010101010101 * (uint64_t)PC_POISON_BYTE;
  pc_view splat = pc_view_splat(&laid->view, &poison);
  pc_view_copy(&laid->view, &splat, NULL);
  const char *at = laid->begin;
  if (*at == (char)PC_POISON_BYTE && memcmp(at, at + 1, (size_t)(laid->end - at - 1)) == 0)
    return PC_OK;
  while (*at == (char)PC_POISON_BYTE)
    at++;
  return stray(diag, "a stray write", at - (const char *)laid->view.data, name, &laid->view);
}

static pc_status collect(const proxy *self, pc_entry entry, const pc_view_list *parts,
                         bool ran_twice, pc_diag *diag) {
  const pc_view *target = parts->views[0];
  laid_out first = lay_out(self, target, 0, PC_AT_START),
           second = lay_out(self, target, 0, PC_AT_END);
  // Real sums may differ from run to run.
  bool agree = !ran_twice || (entry == PC_ENTRY_conv && pc_dtype_is_float(target->dtype)) ||
               memcmp(first.view.data, second.view.data, span_bytes(target)) == 0;
  pc_view_copy(target, &first.view, NULL);
  PC_TRY(check_surroundings(&first, parts->names[0], diag));
  PC_TRY(check_surroundings(&second, parts->names[0], diag));
  if (agree)
    return PC_OK;
  const pc_view *source = parts->views[1];
  return PC_FAIL(diag, PC_WRONG,
                 "two runs gave different results. Within 16 bytes, the %s started at byte %d and "
                 "then %d, and the %s at %d and then %d",
                 parts->names[1], (int)((uintptr_t)source->data % VECTOR_BYTES),
                 (int)((uintptr_t)lay_out(self, source, 1, PC_AT_END).view.data % VECTOR_BYTES),
                 parts->names[0], (int)((uintptr_t)first.view.data % VECTOR_BYTES),
                 (int)((uintptr_t)second.view.data % VECTOR_BYTES));
}

static double time_limit(const proxy *self, pc_entry entry, const pc_view_list *parts) {
  double work = (double)pc_view_count(parts->views[0]), seconds = self->child.isolation.seconds;
  if (entry == PC_ENTRY_conv)
    work *= (double)pc_shape_count(parts->views[2]->shape + 2, parts->views[2]->rank - 2);
  if (self->has_hung)
    seconds = fmin(seconds, fmax(seconds / 100, 5 * self->slowest));
  return seconds * (1 + floor(work / WORK_OF_A_SMALL_OP));
}

static pc_status forward(void *state, pc_descriptor *op, pc_diag *diag) {
  proxy *self = state;
  pc_mailbox *mailbox = self->child.mailbox;
  pc_view_list parts = pc_descriptor_views(op);
  PC_TRY(pc_child_start(&self->child, diag));
  size_t largest = 0;
  for (int slot = 0; slot < parts.count; slot++)
    largest = (size_t)pc_max((int64_t)largest, (int64_t)span_bytes(parts.views[slot]));
  PC_TRY(reserve(self, largest, diag));
  for (int slot = 0; slot < parts.count; slot++) {
    for (int round = 0; round < PC_ROUND_COUNT; round++) {
      laid_out laid = lay_out(self, parts.views[slot], slot, round);
      memset(laid.begin, PC_POISON_BYTE, (size_t)(laid.end - laid.begin));
      pc_view_copy(&laid.view, parts.views[slot], NULL);
      mailbox->offsets[round][slot] =
          (size_t)((char *)laid.view.data - self->slots) - (size_t)slot * self->slot_bytes;
    }
  }
  mailbox->op = *op;
  mailbox->slot_bytes = self->slot_bytes;

  double started = pc_seconds_now();
  pc_status status = pc_child_ask(&self->child, time_limit(self, op->entry, &parts), diag);
  self->has_hung |= status == PC_HUNG && self->child.isolation.is_campaign;
  // A plugin may decline the second round alone, for its alignment.
  if (status == PC_OK || (status == PC_UNSUPPORTED && mailbox->round == PC_AT_END)) {
    self->slowest = fmax(self->slowest, pc_seconds_now() - started);
    return collect(self, op->entry, &parts, status == PC_OK, diag);
  }
  if (status == PC_CRASHED)
    return describe_crash(self, &parts, diag);
  return status == PC_UNSUPPORTED || status == PC_SYSTEM || status == PC_LIMIT || status == PC_HUNG
             ? status
             : PC_WRONG;
}

static void close_proxy(void *state) {
  proxy *self = state;
  pc_child_close(&self->child);
  if (self->slots)
    munmap(self->slots, PC_SLOT_COUNT * self->slot_bytes);
  free(self);
}

pc_status pc_open_isolated(const char *name, const pc_isolation *isolation, pc_backend *backend,
                           pc_diag *diag) {
  // ROCm aborts the process on a device fault, and CUDA's context does not survive one.
  const char *card = isolation->is_campaign && isolation->host && !isolation->command
                         ? gpu_card_backend(name)
                         : NULL;
  if (!card && !isolation->command && !gpu_names_plugin(name))
    return pc_backend_open(name, backend, diag);
  name = card ? card : name;
  *backend = (pc_backend){0};
  proxy *self = calloc(1, sizeof *self);
  if (!self)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = pc_child_open(&self->child, name, isolation, diag);
  if (status == PC_OK)
    status = pc_child_start(&self->child, diag);
  if (status != PC_OK) {
    close_proxy(self);
    return status;
  }
  const pc_mailbox *mailbox = self->child.mailbox;
  self->support = mailbox->table.support;
  snprintf(self->device, sizeof self->device, "%.127s%s%.127s", card ? "" : mailbox->name,
           card ? "" : ", on ", mailbox->device);
  self->relay = (pc_relay){forward, self};
  *backend = pc_relay_like(&self->relay, &mailbox->table);
  backend->name = name;
  backend->device = self->device;
  backend->close = close_proxy;
  return PC_OK;
}

void pc_restore_patience(const pc_backend *backend) {
  if (backend->close == close_proxy)
    ((proxy *)backend->state)->has_hung = false;
}
