#include "fuzz/runner/fork_server.h"

#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

static bool is_other_thread(DIR *folder, const char *name) {
  (void)folder;
  char own[24];
  snprintf(own, sizeof own, "%d", (int)gettid());
  return strcmp(name, own) != 0;
}

static bool is_gpu(DIR *folder, const char *name) {
  static const char *const devices[] = {"/dev/nvidia", "/dev/kfd", "/dev/dri/", "/dev/dxg"};
  char path[32] = "";
  if (readlinkat(dirfd(folder), name, path, sizeof path - 1) > 0)
    for (int i = 0; i < PC_COUNT_OF(devices); i++)
      if (strncmp(path, devices[i], strlen(devices[i])) == 0)
        return true;
  return false;
}

static bool may_have(const char *path, bool (*matches)(DIR *folder, const char *name)) {
  DIR *folder = opendir(path);
  if (!folder)
    return true;
  bool has_one = false;
  for (const struct dirent *entry; !has_one && (entry = readdir(folder));)
    has_one = entry->d_name[0] != '.' && matches(folder, entry->d_name);
  closedir(folder);
  return has_one;
}

// A copy has none of the threads, so it would wait for OpenMP's for ever, and a GPU's context does
// not work in it. This is asked after a fork, since OpenBLAS ends its threads for one. A thread
// that has been joined is still listed for a moment.
static bool can_be_copied(void) {
  enum { TRIES = 20, MICROSECONDS_BETWEEN = 5000 };
  for (int tries = 0; may_have("/proc/self/task", is_other_thread); usleep(MICROSECONDS_BETWEEN))
    if (++tries == TRIES)
      return false;
  return !may_have("/proc/self/fd", is_gpu);
}

// The tester kills what this names, so it must not lie where a stray write could change it.
static bool announce(pid_t copy) {
  char message[1 + sizeof copy] = {PC_COPY_MADE};
  memcpy(message + 1, &copy, sizeof copy);
  return send(PC_HOST_SOCKET, message, sizeof message, MSG_NOSIGNAL) == sizeof message;
}

// The copy waits until it is cleared, so it never runs kernels in a state that is unsound.
static pid_t make_copy(const pc_server *server) {
  int clearance[2];
  if (pipe(clearance) != 0)
    return -1;
  pid_t copy = server->fork(server->context);
  if (copy == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(clearance[1]);
    if (!pc_receive(clearance[0]))
      raise(SIGKILL);
    close(clearance[0]);
    return 0;
  }
  bool is_cleared = copy > 0 && setpgid(copy, copy) == 0 && can_be_copied() && announce(copy);
  if (is_cleared)
    (void)!write(clearance[1], "!", 1);
  close(clearance[0]);
  close(clearance[1]);
  if (copy < 0 || is_cleared)
    return copy;
  kill(copy, SIGKILL);
  waitpid(copy, NULL, 0);
  return -1;
}

bool pc_run_fork_server(const pc_server *server, pc_mailbox *mailbox) {
  for (int message = PC_COPY_WANTED; message;) {
    pid_t copy = make_copy(server);
    if (copy <= 0)
      return true;
    // It is reaped only when the tester is done with its number.
    mailbox->ending = pc_await_ending(copy, WNOWAIT);
    pc_send(PC_HOST_SOCKET, PC_COPY_ENDED);
    while ((message = pc_receive(PC_HOST_SOCKET)) && message != PC_COPY_WANTED)
      ;
    pc_await_ending(copy, 0);
  }
  return false;
}
