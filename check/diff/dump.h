// The log of --mlir-print-ir-after-all: a banner, then IR, again and again.
#ifndef PADCHECK_CHECK_DIFF_DUMP_H
#define PADCHECK_CHECK_DIFF_DUMP_H

#include "interp/base/names.h"

#define PC_DUMP_BANNER "// -----// IR Dump "
// In a log that was put together from a folder, this and a file's path end each banner.
#define PC_DUMP_FILE_MARK " // file: "

typedef struct pc_dump_section {
  int number, line; // From 1; the banner's line.
  bool is_before;   // "IR Dump Before".
  bool is_failed;   // The pass failed, or the verifier after it did.
  pc_span pass;     // "CSE (cse)"
  pc_span text;     // The IR,
  pc_span messages; // and what else stands before the next banner.
  pc_span file;     // Empty unless it is from a folder. Its lines then count from the banner.
} pc_dump_section;

// Start with a zeroed section. False at the end of the log, which is NUL-terminated.
bool pc_next_dump_section(const char *log, pc_dump_section *section);

// ---- log.c

// Reads and cleans a file, "-", or the folder of --mlir-print-ir-tree-dir. The caller frees `*log`
// whatever the status.
pc_status pc_load_log(const char *path, char **log, pc_diag *diag);
// Removes colour codes, carriage returns, and what a CI system puts before each line. Lines keep
// their numbers.
void pc_clean_log(char *log);

#endif
