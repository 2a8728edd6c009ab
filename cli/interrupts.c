#include "cli/interrupts.h"

#include "cli/cli.h"
#include "interp/base/file.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static pthread_t main_thread;
static atomic_bool is_running, is_json_owed, is_deferring, was_interrupted;

static void put(int file, const char *text) { (void)!write(file, text, strlen(text)); }

static _Noreturn void leave(const char *message) {
  put(STDERR_FILENO, "padcheck: ");
  put(STDERR_FILENO, message);
  put(STDERR_FILENO, "\n");
  if (is_json_owed) {
    put(STDOUT_FILENO, "{\"verdict\": \"error\", \"message\": \"");
    put(STDOUT_FILENO, message);
    put(STDOUT_FILENO, "\"}\n");
  }
  _exit(EXIT_NOT_JUDGED);
}

// pc_files_write() holds these signals back on its thread, so any other thread passes them on.
static void interrupt(int signal_number) {
  if (!pthread_equal(pthread_self(), main_thread))
    pthread_kill(main_thread, signal_number);
  else if (is_deferring && !was_interrupted)
    was_interrupted = true;
  else
    leave("interrupted");
}

// OpenMP exits with 1 when it cannot start a thread, which would read as a finding.
__attribute__((destructor)) static void catch_exit(void) {
  if (is_running)
    leave("a library ended the program");
}

void cli_begin_guard(bool owes_json) {
  main_thread = pthread_self();
  is_json_owed = owes_json;
  is_running = true;
  signal(SIGXFSZ, SIG_IGN); // A write past `ulimit -f` then fails, as on a full disk.
  struct sigaction action = {
      .sa_handler = interrupt, .sa_mask = pc_interrupt_signals(), .sa_flags = SA_RESTART};
  for (int number = 1; number < SIGRTMIN; number++) {
    // What nohup has turned off stays off.
    struct sigaction before;
    if (sigismember(&action.sa_mask, number) == 1 && sigaction(number, NULL, &before) == 0 &&
        before.sa_handler != SIG_IGN)
      sigaction(number, &action, NULL);
  }
}

void cli_note_json_printed(void) { is_json_owed = false; }

void cli_end_guard(void) { is_running = false; }

const atomic_bool *cli_defer_interrupts(void) {
  is_deferring = true;
  return &was_interrupted;
}

void cli_resume_interrupts(void) {
  is_deferring = false;
  if (was_interrupted)
    leave("interrupted");
}
