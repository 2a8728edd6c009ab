// What `diff` found for each function: as a table, as JSON and as JUnit XML.
#ifndef PADCHECK_CLI_DIFF_TABLE_H
#define PADCHECK_CLI_DIFF_TABLE_H

#include "check/support/junit.h"
#include "cli/job.h"

// The worst of a table's results, which is the last here, decides the exit code.
typedef enum cli_result {
  RESULT_SKIPPED, // There is nothing in it to test.
  RESULT_UNCHANGED,
  RESULT_AGREES,
  RESULT_UNDEFINED,
  RESULT_NOT_JUDGED,
  RESULT_REFUSED,
  RESULT_WRONG,
  RESULT_COUNT
} cli_result;

typedef struct cli_row {
  const pc_function *function; // Null if the row is about a whole chunk.
  int line;
  cli_result result;
  const char *text; // The report, or the reason for having none.
  json_t *fields;   // May be null. The table takes it.
  double seconds;
} cli_row;

typedef struct cli_table {
  const cli_arguments *arguments;
  bool has_one_row; // Then only its text is printed.
  int counts[RESULT_COUNT];
  json_t *rows;
  pc_junit *junit;
  cli_result worst;
  json_t *worst_fields; // Of the first row with that result, or of @main if that is one of them.
  pc_diag worst_reason;
} cli_table;

cli_table cli_begin_table(const cli_arguments *arguments);
void cli_add_row(cli_table *table, const cli_row *row);
// `status` is that of making the table. Fills the job, and gives the subcommand's status.
pc_status cli_finish_table(cli_table *table, cli_job *job, pc_status status, pc_diag *diag);

#endif
