// What golden make and golden check share.
#ifndef PADCHECK_CLI_GOLDEN_H
#define PADCHECK_CLI_GOLDEN_H

#include <stdatomic.h>

// Gives a flag that the first SIGINT, SIGTERM or SIGHUP sets. The second ends the program.
const atomic_bool *cli_catch_interrupts(void);

#endif
