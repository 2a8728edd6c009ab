// Showing a verdict, or the result of a sweep.
#ifndef PADCHECK_CLI_SWEEP_REPORT_H
#define PADCHECK_CLI_SWEEP_REPORT_H

#include "check/diff/sweep.h"
#include "cli/cli.h"

enum { CLI_SWEEP_RUNS = 200 };

#define CLI_HELP_PICTURE "if values are wrong, draw them in this PNG file"

// `explanation` may be null.
void cli_print_failure(const pc_verdict *verdict, const json_t *explanation);
json_t *cli_describe_verdict(const pc_verdict *verdict, json_t *explanation);
// How many elements differ without being mismatches, if any do.
void cli_print_tolerance(int64_t within_bound, int64_t unjudged);
// Says so if --picture is given and there was nothing to draw.
void cli_note_picture(const cli_arguments *arguments, const json_t *explanation);

// What went wrong and on which inputs, or how much agreed.
void cli_print_sweep(const cli_arguments *arguments, const pc_sweep_result *result);
json_t *cli_describe_sweep(const cli_arguments *arguments, const pc_sweep_result *result);

#endif
