// The program, function, inputs and backend that a command line names.
#ifndef PADCHECK_CLI_JOB_H
#define PADCHECK_CLI_JOB_H

#include "check/compare/subject.h"
#include "check/inputs/inputs.h"
#include "check/support/command.h"
#include "cli/cli.h"

#define CLI_HELP_FUNCTION "the function to use; by default the only one, or main"
#define CLI_HELP_INPUT                                                                             \
  "one for each argument, in order: @x.npy, '2x3xf32=1 2 3 4 5 6',\n"                              \
  "2x3xf32=0, 2x3xbf16=@x.bin, 5, or a bare 2x3xf32 to have it filled"
#define CLI_HELP_PLACEMENT "hand the backend misaligned, strided views; N fixes how"
#define CLI_HELP_EXEC "a program that gets a case folder and writes actual0.npy... there"
#define CLI_HELP_TIMEOUT "the limit for one run of a command, or one op of a plugin (default 20)"
#define CLI_HELP_PICTURE "if values are wrong, draw them in this PNG file"
#define CLI_COMMAND_SECONDS 20
#define CLI_OWN_PROGRAM "/proc/self/exe"
#define CLI_HELP_JSON "print one JSON object"

// A zeroed job may be closed.
typedef struct cli_job {
  pc_program *program;
  const pc_function *function;
  pc_given_inputs given;
  pc_backend backend; // Zeroed for the interpreter.
  int64_t placement;
  pc_command command; // Of --exec.
  pc_subject subject;
} cli_job;

// Reads the first file, --function and --input.
pc_status cli_load_function(const cli_arguments *arguments, cli_job *job, pc_diag *diag);
// For a subcommand that does not choose inputs.
pc_status cli_require_all_inputs(const cli_arguments *arguments, const cli_job *job, pc_diag *diag);
// Reads --backend, --placement and --timeout. A null `fallback` is a GPU if there is one, else sim.
pc_status cli_open_backend(const cli_arguments *arguments, const char *fallback, cli_job *job,
                           pc_diag *diag);
// Sets `job->subject`: the command of --exec, or else that backend on `function`, which may be
// null.
pc_status cli_open_subject(const cli_arguments *arguments, const char *fallback,
                           const pc_function *function, cli_job *job, pc_diag *diag);
// Warns if the backend declined ops.
void cli_note_declined(const cli_job *job, const pc_run_report *report);
// Says so if --picture is given and there was nothing to draw.
void cli_note_picture(const cli_arguments *arguments, const json_t *explanation);
void cli_close_job(cli_job *job);

#endif
