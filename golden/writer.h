// What the sources of cases share while a set is written.
#ifndef PADCHECK_GOLDEN_WRITER_H
#define PADCHECK_GOLDEN_WRITER_H

#include "check/compare/judge.h"
#include "fuzz/families/coverage.h"
#include "golden/make.h"

typedef struct pc_set_writer {
  const pc_golden_request *request;
  const char *folder;
  json_t *manifest;
  json_t *names;      // Those taken, in lower case, since some file systems ignore it.
  pc_classes classes; // Of all cases so far.
} pc_set_writer;

typedef struct pc_golden_draft {
  const char *name; // Any text: it is made plain and unique.
  const char *source;
  const char *mlir;
  uint64_t placement;
} pc_golden_draft;

// `reference` has run the function that `draft->mlir` has as main.
pc_status pc_store_case(pc_set_writer *writer, const pc_golden_draft *draft,
                        const pc_reference *reference, pc_diag *diag);
// Records that `source` gave no case, for the reason in `diag`.
pc_status pc_leave_out(pc_set_writer *writer, const char *source, pc_diag *diag);
pc_status pc_check_not_abandoned(const pc_set_writer *writer, pc_diag *diag);

int64_t pc_count_defined(const pc_tensors *outputs);
// The classes that golden check reaches: those of a dense run, and of a placed one.
pc_status pc_classes_as_checked(const pc_reference *reference, uint64_t placement,
                                pc_classes *classes, pc_diag *diag);

// from_files.c and cover.c
pc_status pc_add_files(pc_set_writer *writer, pc_diag *diag);
pc_status pc_add_generated(pc_set_writer *writer, pc_diag *diag);

#endif
