// Showing the result of a sweep.
#ifndef PADCHECK_CLI_SWEEP_REPORT_H
#define PADCHECK_CLI_SWEEP_REPORT_H

#include "cli/cli.h"
#include "fuzz/sweep.h"

enum { CLI_SWEEP_RUNS = 200 };

// What went wrong and on which inputs, or how much agreed.
void cli_print_sweep(const cli_arguments *arguments, const pc_sweep_result *result);
json_t *cli_describe_sweep(const cli_arguments *arguments, const pc_sweep_result *result);

#endif
