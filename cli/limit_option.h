// --limit, which every subcommand takes.
#ifndef PADCHECK_CLI_LIMIT_OPTION_H
#define PADCHECK_CLI_LIMIT_OPTION_H

#include "cli/cli.h"

#define CLI_HELP_LIMIT                                                                             \
  "change a limit: steps (default 1e11), tensor (64G), memory (what the\n"                         \
  "process may have), nesting (200), or rank (8, and no higher)"

pc_status cli_set_limits(const cli_list *settings, pc_diag *diag);

#endif
