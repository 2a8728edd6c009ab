#include "fuzz/runner/child.h"

#include "check/support/command.h"
#include "interp/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20, LEAST_SECONDS_TO_LOAD = 60, SECONDS_TO_CLOSE = 2 };

// Above the numbers that the host's files get, so that no duplication overwrites another.
static int move_up(int file) {
  int moved = file < 0 ? -1 : fcntl(file, F_DUPFD_CLOEXEC, PC_HOST_MEMORY + 1);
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
  return PC_OK;
}

static int end_process(pc_child *child) {
  int status = 0;
  kill(child->pid, SIGKILL);
  while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
    ;
  close(child->socket);
  child->pid = 0;
  return status;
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

static pc_status describe_death(pc_child *child, pc_diag *diag) {
  int status = end_process(child);
  if (WIFSIGNALED(status) && sigabbrev_np(WTERMSIG(status)))
    pc_diag_set(diag, "the plugin died of SIG%s", sigabbrev_np(WTERMSIG(status)));
  else
    pc_diag_set(diag, "the plugin ended its process with code %d",
                WIFEXITED(status) ? WEXITSTATUS(status) : status);
  add_last_words(child, diag);
  return PC_CRASHED;
}

// Time is counted in polls, so that a suspended job does not wake up to a hang.
static pc_status await_answer(pc_child *child, double seconds, pc_diag *diag) {
  struct pollfd answer = {child->socket, POLLIN, 0};
  for (int64_t polls = 1; poll(&answer, 1, POLL_MILLISECONDS) <= 0; polls++) {
    if (pc_has_ended(child->pid))
      return describe_death(child, diag);
    bool is_abandoned = child->isolation.abandon && atomic_load(child->isolation.abandon);
    if (!is_abandoned && (double)polls * POLL_MILLISECONDS < seconds * 1000)
      continue;
    end_process(child);
    return is_abandoned
               ? PC_FAIL(diag, PC_SYSTEM, "stopped before the plugin answered")
               : PC_FAIL(diag, PC_HUNG, "the plugin did not answer within %.3g s", seconds);
  }
  char byte;
  if (recv(child->socket, &byte, 1, 0) != 1)
    return describe_death(child, diag);
  pc_status status = child->mailbox->status;
  if (status == PC_OK)
    return PC_OK;
  pc_diag_set(diag, "%.900s", child->mailbox->diag.message);
  if (status != PC_UNSUPPORTED)
    end_process(child);
  return status;
}

static void prepare_request(pc_child *child) {
  child->mailbox->fault_slot = -1;
  if (child->log >= 0 && lseek(child->log, 0, SEEK_CUR) > 0 && ftruncate(child->log, 0) == 0)
    lseek(child->log, 0, SEEK_SET);
}

static pc_status spawn(pc_child *child, pc_diag *diag) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return pc_file_error(diag, "make", "a socket for the plugin");
  ends[1] = move_up(ends[1]);
  int log = child->log >= 0 ? child->log : STDERR_FILENO;
  const int files[][2] = {{log, STDOUT_FILENO},
                          {log, STDERR_FILENO},
                          {ends[1], PC_HOST_SOCKET},
                          {child->memory, PC_HOST_MEMORY}};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int error = 0;
  for (int i = 0; i < PC_COUNT_OF(files) && !error; i++)
    error = posix_spawn_file_actions_adddup2(&actions, files[i][0], files[i][1]);
  if (!error)
    error =
        posix_spawn(&child->pid, child->isolation.host, &actions, NULL,
                    (char *[]){"padcheck", PC_HOST_ARGUMENT, (char *)child->path, NULL}, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  child->socket = ends[0];
  if (!error)
    return PC_OK;
  close(ends[0]);
  child->pid = 0;
  errno = error;
  return pc_file_error(diag, "start", "a process for the plugin");
}

pc_status pc_child_start(pc_child *child, pc_diag *diag) {
  if (child->pid)
    return PC_OK;
  double seconds = (double)pc_max((int64_t)child->isolation.seconds, LEAST_SECONDS_TO_LOAD);
  prepare_request(child);
  PC_TRY(spawn(child, diag));
  pc_status status = await_answer(child, seconds, diag);
  if (status != PC_CRASHED && status != PC_HUNG)
    return status;
  pc_diag_prefix(diag, "while loading %s", child->path);
  return PC_SYSTEM;
}

pc_status pc_child_ask(pc_child *child, double seconds, pc_diag *diag) {
  prepare_request(child);
  if (send(child->socket, "", 1, MSG_NOSIGNAL) != 1)
    return describe_death(child, diag);
  return await_answer(child, seconds, diag);
}

void pc_child_close(pc_child *child) {
  if (child->pid) {
    // It closes the plugin when it reads the end of the stream.
    shutdown(child->socket, SHUT_WR);
    poll(&(struct pollfd){child->socket, POLLIN, 0}, 1, SECONDS_TO_CLOSE * 1000);
    end_process(child);
  }
  if (child->mailbox)
    munmap(child->mailbox, PC_MAILBOX_BYTES);
  if (child->memory >= 0)
    close(child->memory);
  if (child->log >= 0)
    close(child->log);
}
