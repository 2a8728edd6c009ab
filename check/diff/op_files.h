// A case as a list of descriptors, for a command that does not read MLIR: ops.json, and a file for
// each operand. The command answers op by op, and the interpreter does the rest, as for a backend.
#ifndef PADCHECK_CHECK_DIFF_OP_FILES_H
#define PADCHECK_CHECK_DIFF_OP_FILES_H

#include "interp/exec/descriptor.h"
#include "padcheck/subject.h"

enum { PC_MOST_LISTED_OPS = 16 };

// The ops that a folder lists, with what each was given, in the order of pc_descriptor_views().
typedef struct pc_op_files {
  const char *folder;
  int count;
  pc_tensor operands[PC_MOST_LISTED_OPS][PC_MAX_DESCRIPTOR_VIEWS];
} pc_op_files;

// It lists nothing if the case has too many or too large ops, or one that no descriptor expresses.
// Release `files` whatever the status.
pc_status pc_write_op_files(const char *folder, const pc_request *request, pc_op_files *files,
                            pc_diag *diag);
void pc_release_op_files(pc_op_files *files);

// Whether the command has answered the first op.
bool pc_has_op_results(const pc_op_files *files);
// Runs the case with the command's results, and answers as a subject does.
pc_status pc_run_with_op_results(const pc_op_files *files, const pc_request *request,
                                 pc_response *response, pc_diag *diag);

#endif
