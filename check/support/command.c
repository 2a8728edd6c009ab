// The command's streams are files in memory, so that neither side can block the other.
#include "check/support/command.h"

#include "check/support/tool_failure.h"
#include "interp/base/checked.h"
#include "interp/base/file.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  STREAMS = 3,
  MAX_OUTPUT_BYTES = 1 << 29,
  POLL_MILLISECONDS = 20,
  GRACE_MILLISECONDS = 250,
  SHELL_SIGNAL_BASE = 128
};

double pc_seconds_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static size_t size_of(int file) {
  struct stat status;
  return fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
}

// In a process group of its own, so that all that it starts can be killed with it.
static pc_status start(const char *text, const char *argument, const int *streams, pid_t *child,
                       pc_diag *diag) {
  char *script;
  if (asprintf(&script, argument ? "%s \"$1\"" : "%s", text) < 0)
    return PC_OUT_OF_MEMORY(diag);
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  sigaddset(&restored, SIGXFSZ);
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  int error = 0;
  for (int i = 0; i < STREAMS && !error; i++)
    error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  if (!error)
    error = posix_spawn(child, "/bin/sh", &actions, &attributes,
                        (char *[]){"sh", "-c", script, "sh", (char *)argument, NULL}, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  free(script);
  errno = error;
  return error ? pc_file_error(diag, "start", text) : PC_OK;
}

bool pc_has_ended(pid_t child) {
  siginfo_t info = {0};
  return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static pc_status finish(const pc_command *command, pid_t child, const int *streams,
                        pc_command_result *result, pc_diag *diag) {
  struct pollfd ending = {(int)syscall(SYS_pidfd_open, child, 0), POLLIN, 0};
  double deadline = pc_seconds_now() + command->seconds;
  bool is_abandoned = false;
  while (!is_abandoned && !result->ending && !pc_has_ended(child)) {
    is_abandoned = command->abandon && atomic_load(command->abandon);
    if (pc_seconds_now() > deadline || size_of(streams[1]) + size_of(streams[2]) > MAX_OUTPUT_BYTES)
      result->ending = PC_HUNG;
    poll(&ending, 1, POLL_MILLISECONDS);
  }
  if (ending.fd >= 0)
    close(ending.fd);
  kill(-child, SIGKILL);
  int status = 0;
  pid_t reaped;
  while ((reaped = waitpid(child, &status, 0)) < 0 && errno == EINTR)
    ;
  if (reaped < 0)
    return pc_file_error(diag, "wait for", command->text);
  result->exit_code =
      WIFSIGNALED(status) ? SHELL_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
  // A Python wrapper, such as IREE's, exits with the negated signal of the tool that it ran.
  static const int faults[] = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV};
  for (int i = 0; i < PC_COUNT_OF(faults); i++)
    if (result->exit_code == 256 - faults[i])
      result->exit_code = SHELL_SIGNAL_BASE + faults[i];
  if (!result->ending && result->exit_code > SHELL_SIGNAL_BASE &&
      result->exit_code < SHELL_SIGNAL_BASE + 32)
    result->ending = PC_CRASHED;
  return is_abandoned ? PC_FAIL(diag, PC_SYSTEM, "stopped before the command ended") : PC_OK;
}

static pc_status read_stream(int file, char **text, size_t *length, pc_diag *diag) {
  *length = size_of(file);
  *length = *length < MAX_OUTPUT_BYTES ? *length : MAX_OUTPUT_BYTES;
  *text = calloc(*length + 1, 1);
  if (!*text)
    return PC_OUT_OF_MEMORY(diag);
  return pread(file, *text, *length, 0) == (ssize_t)*length
             ? PC_OK
             : pc_file_error(diag, "read", "a command's output");
}

static pc_status run(const pc_command *command, const char *input, const char *argument,
                     const int *streams, pc_command_result *result, pc_diag *diag) {
  size_t length = input ? strlen(input) : 0;
  if (streams[0] < 0 || streams[1] < 0 || streams[2] < 0 ||
      (input && pwrite(streams[0], input, length, 0) != (ssize_t)length))
    return pc_file_error(diag, "prepare", "a command's streams");
  pid_t child = 0;
  PC_TRY(start(command->text, argument, streams, &child, diag));
  PC_TRY(finish(command, child, streams, result, diag));
  PC_TRY(read_stream(streams[1], &result->output, &result->output_length, diag));
  PC_TRY(read_stream(streams[2], &result->errors, &length, diag));
  if (result->exit_code == 126 || result->exit_code == 127)
    return PC_FAIL(diag, PC_SYSTEM, "the command cannot be run: %.*s",
                   (int)strcspn(result->errors, "\n"), result->errors);
  return PC_OK;
}

static pc_status run_once(const pc_command *command, const char *input, const char *argument,
                          pc_command_result *result, pc_diag *diag) {
  *result = (pc_command_result){0};
  int streams[STREAMS];
  for (int i = 0; i < STREAMS; i++)
    streams[i] = memfd_create("padcheck", MFD_CLOEXEC);
  pc_status status = run(command, input, argument, streams, result, diag);
  for (int i = 0; i < STREAMS; i++)
    if (streams[i] >= 0)
      close(streams[i]);
  return status;
}

pc_line pc_printable_line(const char *text) {
  pc_line line = {""};
  for (size_t i = 0; text[i] && text[i] != '\n' && i < sizeof line.text - 1; i++)
    line.text[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
  return line;
}

// `report` may be null.
static void describe_failure(const pc_command *command, const pc_command_result *result,
                             const char *report, pc_diag *description) {
  // From a marker on, since what stands before it is a place that differs from case to case.
  const char *start = report ? report : strcasestr(result->errors, "error:");
  pc_line line = pc_printable_line(start ? start : result->errors);
  const char *colon = *line.text ? ": " : "";
  if (result->ending == PC_HUNG)
    pc_diag_set(description, "the command ran for more than %g s, or wrote more than %d MiB",
                command->seconds, MAX_OUTPUT_BYTES >> 20);
  else if (result->ending == PC_CRASHED)
    pc_diag_set(description, "the command died of SIG%s%s%s",
                sigabbrev_np(result->exit_code - SHELL_SIGNAL_BASE), colon, line.text);
  else if (report)
    pc_diag_set(description, "the command reported: %s", line.text);
  else
    pc_diag_set(description, "exit %d%s%s", result->exit_code, colon, line.text);
}

// A scheduler that stops a job signals all of its processes, and padcheck may hear of it last. So
// such a death is the command's own only if it happens twice.
pc_status pc_run_command(const pc_command *command, const char *input, const char *argument,
                         pc_command_result *result, pc_diag *diag) {
  PC_TRY(run_once(command, input, argument, result, diag));
  sigset_t stops = pc_interrupt_signals();
  if (result->ending == PC_CRASHED &&
      sigismember(&stops, result->exit_code - SHELL_SIGNAL_BASE) == 1) {
    pc_command_result_release(result);
    poll(NULL, 0, GRACE_MILLISECONDS);
    PC_TRY(run_once(command, input, argument, result, diag));
  }
  // Standard output is searched only where it is no program, whose strings could say anything.
  const char *report = pc_find_crash_report(result->errors);
  if (!report && (result->exit_code || !input))
    report = pc_find_crash_report(result->output);
  if (!result->ending && !report && result->exit_code == 0)
    return PC_OK;
  describe_failure(command, result, report, diag);
  if (report && !result->ending)
    result->ending = PC_CRASHED;
  return result->ending ? result->ending : PC_UNSUPPORTED;
}

void pc_command_result_release(pc_command_result *result) {
  free(result->output);
  free(result->errors);
  *result = (pc_command_result){0};
}

void pc_print_shell_word(const char *word, FILE *stream) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@/.,:";
  if (*word && !word[strspn(word, plain)]) {
    fputs(word, stream);
    return;
  }
  fputc('\'', stream);
  for (; *word; word++)
    *word == '\'' ? fputs("'\\''", stream) : fputc(*word, stream);
  fputc('\'', stream);
}
