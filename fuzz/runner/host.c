// The process that runs the kernels. It is given over to that, so it may have globals.
#include "fuzz/runner/fork_server.h"
#include "fuzz/runner/isolate.h"
#include "fuzz/runner/staging.h"
#include "interp/base/file.h"

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { DIRTY_STACK_BYTES = 32 << 10 };

static pc_mailbox *mailbox;
static char *region; // Each slot, with a guard on both sides.
static size_t slot_bytes;

static size_t slot_pitch(void) { return slot_bytes + 2 * (size_t)PC_GUARD_BYTES; }
static char *slot_start(int slot) { return region + (size_t)slot * slot_pitch() + PC_GUARD_BYTES; }

// The handler resets itself, so the access is tried again and ends the process.
static void note_fault(int number, siginfo_t *info, void *context) {
  (void)context;
  uintptr_t offset = (uintptr_t)info->si_addr - (uintptr_t)region;
  if (info->si_code <= 0) {
    raise(number);
  } else if (region && offset < PC_SLOT_COUNT * slot_pitch()) {
    mailbox->fault_slot = (int)(offset / slot_pitch());
    mailbox->fault_offset = (char *)info->si_addr - slot_start(mailbox->fault_slot);
  }
}

static pc_status map_slots(pc_diag *diag) {
  if (region)
    munmap(region, PC_SLOT_COUNT * slot_pitch());
  slot_bytes = mailbox->slot_bytes;
  region = mmap(NULL, PC_SLOT_COUNT * slot_pitch(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int slot = 0; slot < PC_SLOT_COUNT; slot++)
    if (region == MAP_FAILED ||
        mmap(slot_start(slot), slot_bytes, slot ? PROT_READ : PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_FIXED, PC_SHARED_FILE,
             (off_t)(PC_MAILBOX_BYTES + (size_t)slot * slot_bytes)) == MAP_FAILED)
      return pc_file_error(diag, "map", "the plugin's buffers");
  return PC_OK;
}

// Fresh pages are zero, which hides a kernel that reads its scratch memory before it writes it.
__attribute__((noinline, no_sanitize_address)) static void dirty_memory(int byte) {
  // malloc() fills with the complement of the low byte, but a value of 0 turns that off.
  mallopt(M_PERTURB, 0x100 | (~byte & 0xFF));
  char stack[DIRTY_STACK_BYTES];
  memset(stack, byte, sizeof stack);
  __asm__ volatile("" : : "r"(stack) : "memory");
}

static pc_status serve(const pc_backend *plugin, pc_diag *diag) {
  if (slot_bytes != mailbox->slot_bytes)
    PC_TRY(map_slots(diag));
  for (int round = 0; round < mailbox->round_count; round++) {
    pc_descriptor op = mailbox->op;
    pc_view_list parts = pc_descriptor_views(&op);
    for (int slot = 0; slot < parts.count; slot++)
      parts.views[slot]->data = slot_start(slot) + mailbox->offsets[round][slot];
    mailbox->round = round;
    pc_diag_set(diag, "the plugin gave no reason");
    dirty_memory(pc_hostile_byte((uint64_t)round));
    PC_TRY(pc_call_backend(plugin, &op, diag));
  }
  return PC_OK;
}

// Ends this side's turn, and waits for its next. False once the other side has gone.
static bool take_turn(void) {
  return pc_pass_turn(&mailbox->turns, PC_TESTER, PC_HOST_SOCKET) &&
         (pc_spin_for_turn(&mailbox->turns, PC_HOST) || pc_receive(PC_HOST_SOCKET));
}

static pc_status open_mailbox(pc_diag *diag) {
  uint64_t stamp = 0;
  if (pread(PC_SHARED_FILE, &stamp, sizeof stamp, 0) != sizeof stamp || stamp != PC_MAILBOX_STAMP)
    return PC_FAIL(diag, PC_INVALID,
                   "this program was not started as a host, or by another version of padcheck");
  mailbox = mmap(NULL, PC_MAILBOX_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, PC_SHARED_FILE, 0);
  if (mailbox == MAP_FAILED)
    return pc_file_error(diag, "map", "the memory that padcheck shares");
  // They are not for a compiler that the kernels start.
  fcntl(PC_HOST_SOCKET, F_SETFD, FD_CLOEXEC);
  fcntl(PC_SHARED_FILE, F_SETFD, FD_CLOEXEC);
  return PC_OK;
}

static pc_status introduce(const pc_server *server, pc_backend *backend, pc_diag *diag) {
  pc_diag_set(diag, "the host gave no reason");
  pc_backend opened = {0};
  PC_TRY(server->open(server->context, &opened, diag));
  *backend = mailbox->table = opened;
  // A device's context does not survive a fault.
  mailbox->survives_errors = server->survives_errors && opened.memory == PC_HOST_MEMORY;
  snprintf(mailbox->name, sizeof mailbox->name, "%s", backend->name ? backend->name : "a host");
  snprintf(mailbox->device, sizeof mailbox->device, "%s",
           backend->device ? backend->device : "no device named");
  if (backend->space &&
      snprintf(mailbox->space, PC_SPACE_BYTES, "%s", backend->space) >= PC_SPACE_BYTES)
    return PC_FAIL(diag, PC_LIMIT, "its space is longer than %d bytes", PC_SPACE_BYTES - 1);
  return PC_OK;
}

pc_status pc_serve(const pc_server *server, pc_diag *diag) {
  PC_TRY(open_mailbox(diag));
  // A campaign may crash it thousands of times. A signal to stop is for the tester to act on.
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  setvbuf(stdout, NULL, _IONBF, 0);
  if (server->fork && !pc_run_fork_server(server, mailbox))
    return PC_OK;

  pc_backend backend = {0};
  mailbox->status = introduce(server, &backend, &mailbox->diag);
  sigaction(
      SIGSEGV,
      &(struct sigaction){.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO | (int)SA_RESETHAND},
      NULL);
  pc_stager stager;
  const pc_backend *kernels = pc_stage_on_device(&stager, &backend);
  while (take_turn())
    mailbox->status = serve(kernels, &mailbox->diag);
  pc_backend_close(&backend);
  return PC_OK;
}

static pc_status open_plugin(void *path, pc_backend *backend, pc_diag *diag) {
  return pc_backend_open(path, backend, diag);
}

int pc_host_plugin(const char *path) {
  pc_server server = {open_plugin, .context = (void *)path};
  return pc_serve(&server, &(pc_diag){0}) == PC_OK ? 0 : 2;
}
