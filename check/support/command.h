// Running a user's shell command, with a time limit.
#ifndef PADCHECK_CHECK_SUPPORT_COMMAND_H
#define PADCHECK_CHECK_SUPPORT_COMMAND_H

#include "interp/base/diag.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct pc_command {
  const char *text;
  double seconds;
  const atomic_bool *abandon; // May be null. Once it is set the command is killed: PC_SYSTEM.
} pc_command;

typedef struct pc_command_result {
  pc_status ending; // PC_CRASHED, PC_HUNG or PC_OK.
  int exit_code;
  char *output, *errors; // What it wrote to each stream.
  size_t output_length;
} pc_command_result;

// `input` and `argument` may be null. The argument follows the command as one word, whatever it
// holds. The status is a subject's: PC_CRASHED, PC_HUNG, or PC_UNSUPPORTED for an error code, each
// with the line of its error stream that says most. A command that prints a crash report has
// crashed, whatever its exit code. One that the shell cannot start is PC_SYSTEM. Release `result`
// whatever the status.
pc_status pc_run_command(const pc_command *command, const char *input, const char *argument,
                         pc_command_result *result, pc_diag *diag);
void pc_command_result_release(pc_command_result *result);

// The start of the first line of a tool's message, in printable ASCII.
typedef struct pc_line {
  char text[240];
} pc_line;
pc_line pc_printable_line(const char *text);

// Does not wait, and leaves the child to be reaped.
bool pc_has_ended(pid_t child);

// Prints `word` so that a POSIX shell reads it back as one word.
void pc_print_shell_word(const char *word, FILE *stream);

double pc_seconds_now(void);

#endif
