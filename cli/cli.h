// What the subcommands share: options, exit codes and error messages.
#ifndef PADCHECK_CLI_CLI_H
#define PADCHECK_CLI_CLI_H

#include "interp/base/diag.h"
#include "padcheck/padcheck.h"

#include <jansson.h>

typedef enum cli_exit { EXIT_AGREES, EXIT_WRONG, EXIT_NOT_JUDGED, EXIT_UNDEFINED } cli_exit;

// OPTION(id, name, argument): a null argument makes a flag; a name that ends in "..." may repeat.
#define CLI_OPTIONS(OPTION)                                                                        \
  OPTION(FUNCTION, "function", "NAME")                                                             \
  OPTION(INPUT, "input", "VALUE...")                                                               \
  OPTION(ASSUME, "assume", "CONDITION...")                                                         \
  OPTION(OUTPUT, "output", "@PATH...")                                                             \
  OPTION(BACKEND, "backend", "NAME")                                                               \
  OPTION(PLACEMENT, "placement", "N")                                                              \
  OPTION(PASS, "pass", "NAME[=ARGS]...")                                                           \
  OPTION(GENERIC, "generic", NULL)                                                                 \
  OPTION(SEED, "seed", "N")                                                                        \
  OPTION(CASES, "cases", "N")                                                                      \
  OPTION(TIME, "time", "SECONDS")                                                                  \
  OPTION(OPS, "ops", "LIST")                                                                       \
  OPTION(SPACE, "space", "TEXT")                                                                   \
  OPTION(AVOID, "avoid", "FEATURE...")                                                             \
  OPTION(KNOWN, "known", "DIR")                                                                    \
  OPTION(ELEMENTS, "elements", "N")                                                                \
  OPTION(KERNELS_ONLY, "kernels-only", NULL)                                                       \
  OPTION(JOBS, "jobs", "N")                                                                        \
  OPTION(OPT, "opt", "COMMAND")                                                                    \
  OPTION(EXEC, "exec", "COMMAND")                                                                  \
  OPTION(COMPILE, "compile", "COMMAND")                                                            \
  OPTION(LOG, "log", "PATH")                                                                       \
  OPTION(TIMEOUT, "timeout", "SECONDS")                                                            \
  OPTION(OUT, "out", "DIR")                                                                        \
  OPTION(SHARD, "shard", "I/N")                                                                    \
  OPTION(FRESH, "fresh", NULL)                                                                     \
  OPTION(MAX_FAILURES, "max-failures", "N")                                                        \
  OPTION(SHRINK, "shrink", "N")                                                                    \
  OPTION(ACTUAL, "actual", "@PATH...")                                                             \
  OPTION(MATH, "math", "LIST")                                                                     \
  OPTION(PICTURE, "picture", "PATH")                                                               \
  OPTION(JUNIT, "junit", "PATH")                                                                   \
  OPTION(FORCE, "force", NULL)                                                                     \
  OPTION(BATCH, "batch", "N")                                                                      \
  OPTION(LIMIT, "limit", "NAME=N...")                                                              \
  OPTION(JSON, "json", NULL)

typedef enum cli_option {
#define OPTION(id, name, argument) OPTION_##id,
  CLI_OPTIONS(OPTION)
#undef OPTION
      OPTION_COUNT
} cli_option;

typedef struct cli_list {
  int count;
  const char **items;
} cli_list;

typedef struct cli_arguments {
  cli_list files, options[OPTION_COUNT];
} cli_arguments;

typedef struct cli_option_use {
  cli_option option;
  const char *help;
} cli_option_use;

typedef struct cli_job cli_job;

typedef struct cli_command {
  const char *name, *files; // "diff", "FILE [OTHER]"
  int least_files, most_files;
  const char *summary, *example;
  cli_option_use options[OPTION_COUNT]; // Ends at the first without help.
  pc_status (*run)(const cli_arguments *arguments, cli_job *job, pc_diag *diag);
  bool takes_foreign_words; // Another program's, which may look like options.
} cli_command;

extern const cli_command cli_verify, cli_run, cli_check, cli_diff, cli_opt, cli_bisect, cli_fuzz,
    cli_reduce, cli_report, cli_golden_make, cli_golden_check, cli_conv;

// Parses argv, which starts at the subcommand's name, and runs it.
cli_exit cli_dispatch(const cli_command *command, int argc, char **argv);

// Null if the option was not given; "" for a flag that was.
const char *cli_text(const cli_arguments *arguments, cli_option option);
// Leaves `*value` alone if the option was not given.
pc_status cli_integer(const cli_arguments *arguments, cli_option option, int64_t least,
                      int64_t most, int64_t *value, pc_diag *diag);
// --seed, which is 1 by default.
pc_status cli_seed(const cli_arguments *arguments, uint64_t *seed, pc_diag *diag);
pc_status cli_seconds(const cli_arguments *arguments, cli_option option, double *seconds,
                      pc_diag *diag);

#define CLI_HELP_MATH                                                                              \
  "what the kernel may do: tf32, partial16 (16-bit partial sums), flush\n"                         \
  "(subnormal inputs), winograd or fft, fma, reassoc"

#define CLI_HELP_LIMIT                                                                             \
  "change a limit: steps (default 1e11), tensor (64G), memory (what the\n"                         \
  "process may have), nesting (200), or rank (8, and no higher)"

pc_status cli_set_limits(const cli_list *settings, pc_diag *diag);

// Makes cli_finish() notice if jansson has been refused memory, which it answers by dropping
// values.
void cli_watch_json_memory(void);
// Prints the error, if there is one, and under --json the verdict and the job's fields. Closes the
// job.
cli_exit cli_finish(const cli_arguments *arguments, cli_job *job, pc_status status,
                    const pc_diag *diag);

#endif
