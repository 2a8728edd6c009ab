// The backend that stands for an isolated plugin: it lays out each op's views, and collects.
#include "check/compare/subject.h"
#include "check/support/command.h"
#include "fuzz/runner/child.h"
#include "fuzz/runner/decoy.h"
#include "fuzz/runner/solve.h"
#include "fuzz/runner/staging.h"
#include "gpu/runtime/plugin.h"
#include "interp/base/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 256, LEAST_SLOT_BYTES = 1 << 20, WORK_OF_A_SMALL_OP = 20000000 };

typedef struct proxy {
  pc_relay relay; // First, so that the table's state is the proxy too.
  pc_child child;
  pc_support support;
  size_t overread;
  pc_second_run second_run;
  char device[280], space[PC_SPACE_BYTES];
  char *slots;
  size_t slot_bytes;
  bool has_hung;
  double slowest; // Of the ops that it did answer.
} proxy;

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

// At the start a view keeps its alignment. At the end it touches the guard, with the bytes that may
// be over-read, as far as the plugin can take the alignment that this gives.
static laid_out lay_out(const proxy *self, const pc_view *view, int slot, int round) {
  char *start = self->slots + (size_t)slot * self->slot_bytes, *end = start + self->slot_bytes;
  size_t size = pc_dtype_size(view->dtype);
  size_t bytes = pc_span_bytes(view) + (slot > 0 ? self->overread + -self->overread % size : 0);
  laid_out laid = {*view, start, end};
  if (round == PC_AT_START) {
    laid.view.data = start + (uintptr_t)view->data % PC_VECTOR_BYTES;
    laid.end = (char *)laid.view.data + bytes + MARGIN;
  } else {
    laid.view.data =
        end - bytes -
        (self->support.lacks & PC_BIT(PC_UNALIGNED_VIEWS) ? -bytes % PC_VECTOR_BYTES : 0);
    laid.begin = (char *)laid.view.data - MARGIN;
  }
  return laid;
}

// What lies right after an input is hostile, as far as the plugin may read.
static void put_in_slot(const proxy *self, const pc_view *view, int slot, int round) {
  laid_out laid = lay_out(self, view, slot, round);
  memset(laid.begin, PC_POISON_BYTE, (size_t)(laid.end - laid.begin));
  pc_view_copy(&laid.view, view, NULL);
  if (slot > 0)
    memset((char *)laid.view.data + pc_span_bytes(view), pc_hostile_byte((uint64_t)round),
           self->overread);
  self->child.mailbox->offsets[round][slot] =
      (size_t)((char *)laid.view.data - self->slots) - (size_t)slot * self->slot_bytes;
}

static pc_status describe_crash(const proxy *self, const pc_view_list *parts, pc_diag *diag) {
  const pc_mailbox *mailbox = self->child.mailbox;
  int slot = mailbox->fault_slot;
  if (slot < 0 || slot >= parts->count)
    return PC_CRASHED;
  bool is_in_slot = (uint64_t)mailbox->fault_offset < self->slot_bytes;
  return pc_fail_as_stray(diag, is_in_slot ? "a write" : "a stray access",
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
  return pc_fail_as_stray(diag, "a stray write", at - (const char *)laid->view.data, name,
                          &laid->view);
}

// Sums may differ from run to run, so both results are kept to be judged.
static pc_status keep_second_run(pc_second_run *run, const pc_view *result, pc_diag *diag) {
  if (run->op)
    return PC_OK;
  pc_tensor_release(&run->result);
  PC_TRY(pc_tensor_clone(&(pc_tensor){.view = *result}, &run->result, diag));
  run->op = run->ops;
  return PC_OK;
}

static pc_status collect(proxy *self, pc_entry entry, const pc_view_list *parts, bool ran_twice,
                         pc_diag *diag) {
  const pc_view *target = parts->views[0];
  laid_out first = lay_out(self, target, 0, PC_AT_START),
           second = lay_out(self, target, 0, PC_AT_END);
  bool agree = !ran_twice || memcmp(first.view.data, second.view.data, pc_span_bytes(target)) == 0;
  bool may_differ = entry == PC_ENTRY_conv || entry == PC_ENTRY_solve;
  pc_view_copy(target, self->second_run.is_wanted && ran_twice ? &second.view : &first.view, NULL);
  if (!agree && may_differ)
    PC_TRY(keep_second_run(&self->second_run, &second.view, diag));
  PC_TRY(check_surroundings(&first, parts->names[0], diag));
  PC_TRY(check_surroundings(&second, parts->names[0], diag));
  if (agree || may_differ)
    return PC_OK;
  const pc_view *source = parts->views[1];
  return PC_FAIL(diag, PC_WRONG,
                 "two runs gave different results. Within 16 bytes, the %s started at byte %d and "
                 "then %d, and the %s at %d and then %d",
                 parts->names[1], (int)((uintptr_t)source->data % PC_VECTOR_BYTES),
                 (int)((uintptr_t)lay_out(self, source, 1, PC_AT_END).view.data % PC_VECTOR_BYTES),
                 parts->names[0], (int)((uintptr_t)first.view.data % PC_VECTOR_BYTES),
                 (int)((uintptr_t)second.view.data % PC_VECTOR_BYTES));
}

static double time_limit(const proxy *self, pc_descriptor *op) {
  double work = pc_count_work(op), seconds = self->child.isolation.seconds;
  if (self->has_hung)
    seconds = fmin(seconds, fmax(seconds / 100, 5 * self->slowest));
  return seconds * (1 + floor(work / WORK_OF_A_SMALL_OP));
}

static pc_status forward(void *state, pc_descriptor *op, pc_diag *diag) {
  proxy *self = state;
  pc_mailbox *mailbox = self->child.mailbox;
  pc_view_list parts = pc_named_views(op);
  pc_second_run *second = &self->second_run;
  if (++second->ops == second->op && second->is_wanted &&
      pc_view_same_shape(parts.views[0], &second->result.view)) {
    pc_view_copy(parts.views[0], &second->result.view, NULL);
    return PC_OK;
  }
  PC_TRY(pc_child_start(&self->child, diag));
  size_t largest = 0;
  for (int slot = 0; slot < parts.count; slot++)
    largest = (size_t)pc_max((int64_t)largest, (int64_t)pc_span_bytes(parts.views[slot]));
  PC_TRY(reserve(self, largest + self->overread, diag));
  for (int slot = 0; slot < parts.count; slot++)
    for (int round = 0; round < PC_ROUND_COUNT; round++)
      put_in_slot(self, parts.views[slot], slot, round);
  if (op->entry == PC_ENTRY_solve) {
    laid_out again = lay_out(self, parts.views[0], 0, PC_AT_END);
    pc_dirty_output(&op->solve.problem, &again.view, 1);
  }
  mailbox->op = *op;
  mailbox->round_count = second->is_skipped ? 1 : PC_ROUND_COUNT;
  mailbox->slot_bytes = self->slot_bytes;

  double started = pc_seconds_now();
  pc_status status = pc_child_ask(&self->child, time_limit(self, op), diag);
  self->has_hung |= status == PC_HUNG && self->child.isolation.is_campaign;
  // A plugin may decline the second round alone, for its alignment.
  if (status == PC_OK || (status == PC_UNSUPPORTED && mailbox->round == PC_AT_END)) {
    self->slowest = fmax(self->slowest, pc_seconds_now() - started);
    return collect(self, op->entry, &parts, status == PC_OK && !second->is_skipped, diag);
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
  pc_tensor_release(&self->second_run.result);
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
  self->overread = mailbox->table.overread;
  snprintf(self->device, sizeof self->device, "%.127s%s%.127s", card ? "" : mailbox->name,
           card ? "" : ", on ", mailbox->device);
  self->relay = (pc_relay){forward, self};
  *backend = pc_staging_relay(&self->relay, &mailbox->table);
  backend->name = name;
  backend->device = self->device;
  backend->space = backend->space ? memcpy(self->space, mailbox->space, PC_SPACE_BYTES - 1) : NULL;
  backend->close = close_proxy;
  return PC_OK;
}

void pc_restore_patience(const pc_backend *backend) {
  if (backend->close == close_proxy)
    ((proxy *)backend->state)->has_hung = false;
}

pc_second_run *pc_second_run_of(const pc_backend *backend) {
  return backend->close == close_proxy ? &((proxy *)backend->state)->second_run : NULL;
}
