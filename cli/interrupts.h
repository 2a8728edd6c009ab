// Ending cleanly when something other than the subcommand ends the program.
#ifndef PADCHECK_CLI_INTERRUPTS_H
#define PADCHECK_CLI_INTERRUPTS_H

#include <stdatomic.h>
#include <stdbool.h>

// From here on SIGINT, SIGTERM and SIGHUP end the program with a message and EXIT_NOT_JUDGED, but
// never while the calling thread writes a file. So does a library that calls exit().
void cli_begin_guard(bool owes_json);
// Once the JSON object is being printed, no second one must follow it.
void cli_note_json_printed(void);
void cli_end_guard(void);

// Between these two the first signal only sets the flag, so that a child can be ended, files
// removed and a summary printed.
const atomic_bool *cli_defer_interrupts(void);
void cli_resume_interrupts(void);

#endif
