#include "fuzz/runner/child.h"

#include "check/support/command.h"
#include "interp/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20, LEAST_SECONDS_TO_LOAD = 60, SECONDS_TO_CLOSE = 2 };
enum { REQUESTS_BETWEEN_DECISIONS = 64 };

// Above the numbers that the host's files get, so that no duplication overwrites another.
static int move_up(int file) {
  int moved = file < 0 ? -1 : fcntl(file, F_DUPFD_CLOEXEC, PC_SHARED_FILE + 1);
  if (file >= 0)
    close(file);
  return moved;
}

pc_status pc_child_open(pc_child *child, const char *path, const pc_isolation *isolation,
                        pc_diag *diag) {
  *child = (pc_child){*isolation, path, move_up(memfd_create("padcheck", MFD_CLOEXEC)), .log = -1};
  if (isolation->is_campaign)
    child->log = move_up(memfd_create("padcheck", MFD_CLOEXEC));
  void *mailbox = MAP_FAILED;
  if (child->memory >= 0 && (child->log >= 0 || !isolation->is_campaign) &&
      ftruncate(child->memory, PC_MAILBOX_BYTES) == 0)
    mailbox = mmap(NULL, PC_MAILBOX_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, child->memory, 0);
  if (mailbox == MAP_FAILED)
    return pc_file_error(diag, "make", "memory to share with the plugin");
  child->mailbox = mailbox;
  child->mailbox->stamp = PC_MAILBOX_STAMP;
  return PC_OK;
}

// With all that it has started.
static pc_ending end_host(pc_child *child) {
  if (child->copy > 0 && !pc_has_ended(child->pid))
    kill(-child->copy, SIGKILL);
  kill(-child->pid, SIGKILL);
  pc_ending ending = pc_await_ending(child->pid, 0);
  close(child->socket);
  child->pid = child->copy = 0;
  child->is_ready = false;
  return ending;
}

// Ends the process in which the kernels run. A fork server stays. `message` is its last, or 0.
static pc_ending end_kernels(pc_child *child, int message) {
  if (child->copy <= 0 || pc_has_ended(child->pid))
    return end_host(child);
  kill(-child->copy, SIGKILL);
  while (message != PC_COPY_ENDED)
    if (poll(&(struct pollfd){child->socket, POLLIN, 0}, 1, SECONDS_TO_CLOSE * 1000) <= 0 ||
        !(message = pc_receive(child->socket)))
      return end_host(child);
  child->copy = 0;
  child->is_ready = false;
  return child->mailbox->ending;
}

// The last line that the plugin printed during this op.
static void add_last_words(const pc_child *child, pc_diag *diag) {
  char tail[300] = "";
  off_t size = child->log < 0 ? 0 : lseek(child->log, 0, SEEK_END);
  ssize_t length = size <= 0 ? 0
                             : pread(child->log, tail, sizeof tail - 1,
                                     pc_max(size - (off_t)sizeof tail + 1, 0));
  while (length > 0 && tail[length - 1] == '\n')
    tail[--length] = '\0';
  const char *line = strrchr(tail, '\n') ? strrchr(tail, '\n') + 1 : tail;
  if (*line)
    snprintf(diag->message + strlen(diag->message), sizeof tail + 2, ": %s", line);
}

static const char *noun(const pc_child *child) {
  return child->isolation.command ? "kernel" : "plugin";
}

static pc_status describe_death(pc_child *child, int message, pc_diag *diag) {
  pc_ending ending = end_kernels(child, message);
  if (ending.is_signal && sigabbrev_np(ending.number))
    pc_diag_set(diag, "the %s died of SIG%s", noun(child), sigabbrev_np(ending.number));
  else
    pc_diag_set(diag, "the %s ended its process with %s %d", noun(child),
                ending.is_signal ? "signal" : "code", ending.number);
  add_last_words(child, diag);
  return PC_CRASHED;
}

// Time is counted in polls, so that a suspended job does not wake up to a hang.
static pc_status sleep_for_turn(pc_child *child, double seconds, pc_diag *diag) {
  int message;
  for (int64_t polls = 1; (message = pc_try_to_receive(child->socket)) < 0; polls++) {
    if (pc_has_ended(child->pid))
      return describe_death(child, 0, diag);
    bool is_abandoned = child->isolation.abandon && atomic_load(child->isolation.abandon);
    if (!is_abandoned && (double)polls * POLL_MILLISECONDS < seconds * 1000)
      continue;
    end_kernels(child, 0);
    return is_abandoned ? PC_FAIL(diag, PC_SYSTEM, "stopped before the %s answered", noun(child))
                        : PC_FAIL(diag, PC_HUNG, "the %s did not answer within %.3g s", noun(child),
                                  seconds);
  }
  if (message == PC_COPY_MADE && !child->is_ready && !child->copy &&
      read(child->socket, &child->copy, sizeof child->copy) == sizeof child->copy)
    return sleep_for_turn(child, seconds, diag);
  return message == PC_YOUR_TURN ? PC_OK : describe_death(child, message, diag);
}

static pc_status read_answer(pc_child *child, pc_diag *diag) {
  pc_status status = child->mailbox->status;
  if (status == PC_OK)
    return PC_OK;
  pc_diag_set(diag, "%.900s", child->mailbox->diag.message);
  if (!child->is_ready || (status != PC_UNSUPPORTED && !child->mailbox->survives_errors))
    end_kernels(child, 0);
  return status;
}

static void prepare_request(pc_child *child) {
  child->mailbox->fault_slot = -1;
  if (child->log >= 0 && lseek(child->log, 0, SEEK_CUR) > 0 && ftruncate(child->log, 0) == 0)
    lseek(child->log, 0, SEEK_SET);
}

// The C library's cache of small blocks would get past the filling of the heap. The result is one
// block from malloc(), or null.
static char **environment_for_host(void) {
  static const char name[] = "GLIBC_TUNABLES=", setting[] = "glibc.malloc.tcache_count=0";
  const char *others = getenv("GLIBC_TUNABLES");
  size_t count = 0, length = sizeof name + sizeof setting + (others ? strlen(others) : 0);
  while (environ[count])
    count++;
  char **list = calloc(1, (count + 2) * sizeof *list + length), **next = list;
  if (!list)
    return NULL;
  *next = (char *)(list + count + 2);
  snprintf(*next++, length, "%s%s%s%s", name, setting, others ? ":" : "", others ? others : "");
  for (size_t i = 0; i < count; i++)
    if (strncmp(environ[i], name, strlen(name)) != 0)
      *next++ = environ[i];
  return list;
}

// In a process group of its own, so that Ctrl-C reaches only the tester.
static int start_program(pc_child *child, const posix_spawn_file_actions_t *actions) {
  const char *const *command = child->isolation.command;
  const char *const for_plugin[] = {"padcheck", PC_HOST_ARGUMENT, child->path, NULL};
  char **environment = environment_for_host();
  if (!environment)
    return ENOMEM;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  int error =
      posix_spawnp(&child->pid, command ? command[0] : child->isolation.host, actions, &attributes,
                   (char *const *)(command ? command : for_plugin), environment);
  free((void *)environment);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static pc_status spawn(pc_child *child, pc_diag *diag) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return pc_file_error(diag, "make", "a socket for the plugin");
  ends[1] = move_up(ends[1]);
  struct timeval poll_time = {.tv_usec = POLL_MILLISECONDS * 1000L};
  int error =
      setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &poll_time, sizeof poll_time) ? errno : 0;
  int log = child->log >= 0 ? child->log : STDERR_FILENO;
  const int files[][2] = {{log, STDOUT_FILENO},
                          {log, STDERR_FILENO},
                          {ends[1], PC_HOST_SOCKET},
                          {child->memory, PC_SHARED_FILE}};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < PC_COUNT_OF(files) && !error; i++)
    error = posix_spawn_file_actions_adddup2(&actions, files[i][0], files[i][1]);
  if (!error)
    error = start_program(child, &actions);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  child->socket = ends[0];
  if (!error)
    return PC_OK;
  close(ends[0]);
  child->pid = 0;
  errno = error;
  return pc_file_error(diag, "start",
                       child->isolation.command ? child->isolation.command[0]
                                                : "a process for the plugin");
}

pc_status pc_child_start(pc_child *child, pc_diag *diag) {
  if (child->is_ready)
    return PC_OK;
  double seconds = (double)pc_max((int64_t)child->isolation.seconds, LEAST_SECONDS_TO_LOAD);
  prepare_request(child);
  pc_reset_turns(&child->mailbox->turns);
  if (child->pid && !pc_send(child->socket, PC_COPY_WANTED))
    end_host(child);
  if (!child->pid)
    PC_TRY(spawn(child, diag));
  pc_status status = sleep_for_turn(child, seconds, diag);
  if (status == PC_OK)
    status = read_answer(child, diag);
  child->is_ready = status == PC_OK;
  if (status != PC_CRASHED && status != PC_HUNG)
    return status;
  pc_diag_prefix(diag, "while loading %s", child->path);
  return PC_SYSTEM;
}

pc_status pc_child_ask(pc_child *child, double seconds, pc_diag *diag) {
  prepare_request(child);
  pc_turns *turns = &child->mailbox->turns;
  if (child->requests++ % REQUESTS_BETWEEN_DECISIONS == 0)
    pc_decide_on_spinning(turns);
  if (!pc_pass_turn(turns, PC_HOST, child->socket))
    return describe_death(child, 0, diag);
  if (!pc_spin_for_turn(turns, PC_TESTER))
    PC_TRY(sleep_for_turn(child, seconds, diag));
  return read_answer(child, diag);
}

void pc_child_close(pc_child *child) {
  if (child->pid) {
    // It closes the plugin when it reads the end of the stream.
    shutdown(child->socket, SHUT_WR);
    poll(&(struct pollfd){child->socket, POLLIN, 0}, 1, SECONDS_TO_CLOSE * 1000);
    end_host(child);
  }
  if (child->mailbox)
    munmap(child->mailbox, PC_MAILBOX_BYTES);
  if (child->memory >= 0)
    close(child->memory);
  if (child->log >= 0)
    close(child->log);
}
