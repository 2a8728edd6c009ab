// What a subcommand works on, and what comes of it.
#ifndef PADCHECK_CLI_JOB_H
#define PADCHECK_CLI_JOB_H

#include "check/inputs/inputs.h"
#include "cli/cli.h"
#include "fuzz/runner/subjects.h"

#define CLI_HELP_FUNCTION "the function to use; by default the only one, or main"
#define CLI_HELP_INPUT                                                                             \
  "one for each argument, in order: @x.npy, '2x3xf32=1 2 3 4 5 6',\n"                              \
  "2x3xf32=0, 2x3xbf16=@x.bin, 5, or a bare 2x3xf32 to have it filled"
#define CLI_HELP_ASSUME                                                                            \
  "what the function may take for granted: '1 <= %n <= 64',\n"                                     \
  "'dim(%x, 0) % 8 == 0' or noalias"
#define CLI_HELP_PLACEMENT "hand the backend misaligned, strided views; N fixes how"
#define CLI_HELP_EXEC "a program that gets a case folder and writes actual0.npy... there"
#define CLI_HELP_TIMEOUT "the limit for one run of a command, or one op of a plugin (default 20)"
#define CLI_HELP_OPT "test a command that reads a module and prints it transformed"
#define CLI_HELP_COMPILE "test iree-compile with its flags, by running what it makes as a GPU would"
#define CLI_HELP_JUNIT "also write JUnit XML"
#define CLI_HELP_SHRINK                                                                            \
  "how many runs may go into shrinking a finding (default: 3000 for a\nbackend, 150 for --opt, "   \
  "40 for --exec and --compile)"
#define CLI_HELP_PICTURE "if values are wrong, draw them in this PNG file"
#define CLI_COMMAND_SECONDS 20
#define CLI_OWN_PROGRAM "/proc/self/exe"
#define CLI_HELP_JSON "print one JSON object"

// A subcommand gets it zeroed, and leaves it to cli_finish() to close.
struct cli_job {
  pc_program *program, *other_program;
  const pc_function *function;
  pc_given_inputs given;
  pc_tensors inputs, outputs;
  pc_backend backend; // Zeroed for the interpreter.
  int64_t placement;
  pc_command command; // Of --exec.
  pc_subject subject;

  bool is_wrong;  // The code under test is, if the status is PC_OK.
  json_t *fields; // For --json; may stay null.
};

// Reads the first file, --function and --input.
pc_status cli_load_function(const cli_arguments *arguments, cli_job *job, pc_diag *diag);
// The same for a subcommand that needs every input named.
pc_status cli_load_whole_case(const cli_arguments *arguments, cli_job *job, pc_diag *diag);
// Sets `job->inputs`, with data for those that are only a shape.
pc_status cli_fill_inputs(cli_job *job, pc_diag *diag);
// Reads --backend, --opt, --exec, --compile and --timeout. If none of the four is given, the kind
// is a backend and the name is null.
pc_status cli_read_subject(const cli_arguments *arguments, pc_subject_options *subject,
                           pc_diag *diag);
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
