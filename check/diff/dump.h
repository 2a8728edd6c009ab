// The log of --mlir-print-ir-after-all: a banner, then IR, again and again.
#ifndef PADCHECK_CHECK_DIFF_DUMP_H
#define PADCHECK_CHECK_DIFF_DUMP_H

#include "interp/base/names.h"

typedef struct pc_dump_section {
  int number, line; // From 1; the banner's line.
  bool is_before;   // "IR Dump Before".
  pc_span pass;     // "CSE (cse)"
  pc_span text;     // The IR, without the diagnostics that may follow it.
} pc_dump_section;

// Start with a zeroed section. False at the end of the log, which is NUL-terminated.
bool pc_next_dump_section(const char *log, pc_dump_section *section);

// The name of the next function that the text from `*at` defines, in either syntax and as whatever
// op. False if there is none before `end`.
bool pc_next_dumped_function(const char **at, const char *end, pc_span *name);

#endif
