// Which of a log's dumped functions are versions of one function. Their names do not tell: modules
// and the chunks of a split file may repeat a name, and a function pass's dump shows no module.
#ifndef PADCHECK_CHECK_DIFF_BISECT_HISTORY_H
#define PADCHECK_CHECK_DIFF_BISECT_HISTORY_H

#include "check/diff/bisect/symbols.h"

typedef struct pc_history {
  int count;
  pc_dumped_symbol **versions;
  const pc_dumped_symbol *in_module; // The first version that was dumped with its module, or null.
  const struct pc_namesakes *name;   // All functions of this name,
  int ordinal;                       // and its place among them.
  const pc_dump *dropped_in;         // The first dump that lacks it though it was public, or null.
  bool is_guessed; // Threads mixed its dumps with a namesake's, and they were sorted by guess.
  bool is_reached; // Free for a walk over callees.
} pc_history;

typedef struct pc_namesakes {
  int count;
  pc_history **histories;
  int symbol_count;
  pc_dumped_symbol **symbols;
  bool is_shared;     // By two functions of one dump.
  bool is_referenced; // By another symbol.
} pc_namesakes;

typedef struct pc_histories {
  pc_dumps dumps;
  int count;
  pc_history **items;   // In the order of their first dumps.
  pc_names *names;      // Of pc_namesakes.
  bool omits_unchanged; // The log is of --mlir-print-ir-after-change.
  // The first dump of IR that does not verify, or after a pass that failed; or null. The versions
  // in such dumps are in no history.
  const pc_dump *first_failed;
} pc_histories;

// Free `histories->dumps.arena` whatever the status.
pc_status pc_trace_histories(const char *log, pc_histories *histories, pc_diag *diag);

// The last version up to that dump; or if there is none, the first.
pc_dumped_symbol *pc_version_at(const pc_history *history, int dump, int *index);
// What a name in the symbol's text stands for at that dump. Null if the log does not have it.
pc_dumped_symbol *pc_resolve_reference(const pc_histories *histories, const pc_dumped_symbol *user,
                                       pc_span name, int dump);

#endif
