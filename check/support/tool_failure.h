// Telling a tool that broke from one that refused its input. Both exit with 1, and a tool that was
// built with a sanitizer may even exit with 0.
#ifndef PADCHECK_CHECK_SUPPORT_TOOL_FAILURE_H
#define PADCHECK_CHECK_SUPPORT_TOOL_FAILURE_H

#include "check/support/command.h"

// Where a sanitizer's report, a failed assertion or an internal compiler error says most; or null.
const char *pc_find_crash_report(const char *text);

// Whether the first error in `text` is worded as MLIR's verifiers word theirs.
bool pc_reads_like_verifier_error(const char *text);

// Whether padcheck's parser failed on the form of the text, and not on its types or values. That
// may only mean that it does not know some op's syntax.
bool pc_is_syntax_error(const pc_diag *reason);
// Whether the command names a tool such as mlir-opt, and that tool finds the module valid.
bool pc_tool_reads(const pc_command *command, const char *module);

// pc_run_command() for a command that was given valid IR. If a verifier rejects what one of its
// passes made, that is PC_WRONG. To find out, a command that fails may be run a second time.
pc_status pc_run_compiler(const pc_command *command, const char *input, const char *argument,
                          pc_command_result *result, pc_diag *diag);
// The second half of that, for a command that has failed with `result`: PC_WRONG, or PC_UNSUPPORTED
// with `diag` as it was.
pc_status pc_classify_refusal(const pc_command *command, const char *input, const char *argument,
                              const pc_command_result *result, pc_diag *diag);

#endif
