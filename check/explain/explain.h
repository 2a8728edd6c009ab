// Saying which elements are wrong, in the op's own terms, and why they may be.
#ifndef PADCHECK_CHECK_EXPLAIN_EXPLAIN_H
#define PADCHECK_CHECK_EXPLAIN_EXPLAIN_H

#include "check/compare/judge.h"
#include "check/support/json.h"
#include "padcheck/problem.h"

#include <stdio.h>

enum { PC_MOST_CANDIDATES = 8, PC_MOST_CAUSE_IDS = 64 };

// A mutation that reproduces the output.
typedef struct pc_cause {
  const char *id, *op; // The op is null for every op at once.
  int dim;             // Or -1.
  bool is_math;        // Whether --math could allow it.
  int64_t unpredicted; // Elements that would come from outside every tensor.
  char text[320];
} pc_cause;

typedef struct pc_cause_ids {
  int count;
  const char *items[PC_MOST_CAUSE_IDS];
} pc_cause_ids;

bool pc_has_cause_id(const pc_cause_ids *ids, const char *id);

typedef struct pc_causes {
  int count;
  pc_cause candidates[PC_MOST_CANDIDATES];
  bool is_named; // There is one, and the evidence is enough to call it the cause.
  // The candidates; and of a problem, all that give a sample of its wrong elements, since a kernel
  // may make a mistake only in some tiles. The others are ruled out, if the output is large enough
  // to tell.
  pc_cause_ids possible;
  bool is_telling;
} pc_causes;

// The node class of each op family in turn, from 0; and then null.
typedef const struct pc_node_class *pc_node_classes(int family);

typedef struct pc_explanation {
  pc_node_classes *node_classes; // Required.
  const char *picture;           // Where to draw a PNG; may be null.
  json_t *report;                // Of the latest mismatch, or null. The owner releases it.
  pc_causes causes;              // Those of the report.
} pc_explanation;

// For a verdict of PC_WRONG_VALUE. The report depends on nothing but the arguments.
pc_status pc_explain(const pc_reference *reference, const pc_tensors *actual,
                     const pc_verdict *verdict, pc_explanation *explanation, pc_diag *diag);
// Takes the status and the verdict of a comparison, and gives the final ones. Wrong values are
// explained. Suspect ones become wrong if a mutation, or math that is not declared, reproduces
// them. Either way the verdict says which --math would fit, if no cause is named (settle.c).
pc_status pc_settle_verdict(const pc_reference *reference, const pc_tensors *actual,
                            pc_status status, pc_verdict *verdict, pc_explanation *explanation,
                            pc_diag *diag);
// Whether the function is a problem on these inputs, or is a convolution that can be put as one.
bool pc_put_as_problem(const pc_function *function, const pc_tensors *inputs,
                       pc_node_classes *classes, pc_problem *problem);
// Either may be null.
void pc_print_problem(const char *problem, const char *driver_line, FILE *stream);
// As it is stored; null if there is no memory.
json_t *pc_cause_json(const pc_cause *cause);
// Prints a report, which may have been read from a file; nothing if it is null. In colour if
// `stream` is a terminal and NO_COLOR is not set.
void pc_print_explanation(const json_t *report, FILE *stream);

#endif
