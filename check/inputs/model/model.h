// A model of what two programs do with their inputs: the choices that are open, what the reference
// requires of them, and the goals that runs should reach. docs/inputs.md describes it for users.
#ifndef PADCHECK_CHECK_INPUTS_MODEL_MODEL_H
#define PADCHECK_CHECK_INPUTS_MODEL_MODEL_H

#include "check/inputs/inputs.h"
#include "check/inputs/model/term.h"

typedef enum pc_choice_kind {
  PC_CHOICE_EXTENT,
  PC_CHOICE_SCALAR,
  PC_CHOICE_ELEMENT, // Of a small integer tensor that is read at fixed positions.
  PC_CHOICE_LOWEST,  // The least and the greatest element of an integer tensor.
  PC_CHOICE_HIGHEST,
  PC_CHOICE_STRIDE, // What a memref's stride has beyond that of a dense one.
  PC_CHOICE_OFFSET,
} pc_choice_kind;

// A *point* is an array with a value for each choice.
typedef struct pc_choice {
  pc_choice_kind kind;
  int argument;
  int index; // Which dim, element or column.
  int64_t low, high;
  int same_as;      // An earlier choice that it must equal, or its own number.
  bool is_position; // It goes into an address, a size, a mask or a loop's bounds.
} pc_choice;

static inline bool pc_is_about_elements(const pc_choice *choice) {
  return choice->kind >= PC_CHOICE_ELEMENT && choice->kind <= PC_CHOICE_HIGHEST;
}

// `term` is asked for where `guard` holds. Neither depends on an unknown.
typedef struct pc_condition {
  const pc_term *guard, *term;
  int choice_count, range_count, period_count;
  int *choices, *ranges; // The choices that `term` depends on, and the ranges that either does.
  int64_t *periods;      // Its constant divisors.
} pc_condition;

typedef enum pc_requirement_kind {
  PC_FOR_DEFINED_BEHAVIOUR,
  PC_ASSUMED,   // By the user, or by a memref's type.
  PC_PREFERRED, // The op's definition leaves the other case open, so it is tried only if need be.
} pc_requirement_kind;

// It is to hold for all values of its ranges.
typedef struct pc_requirement {
  pc_condition condition;
  pc_requirement_kind kind;
  bool is_exact; // No unknown was left out of its guard.
} pc_requirement;

typedef enum pc_goal_kind {
  PC_GOAL_CODE,    // A region runs, or an access has an active lane. A verdict needs these.
  PC_GOAL_SEVERAL, // Several trips or elements. These are also tried all at once.
  PC_GOAL_SIDE,    // One side of a comparison, a bound or a trip count.
  PC_GOAL_EXTRA,   // Worth a try, but not reported.
} pc_goal_kind;

typedef enum pc_goal_state {
  PC_GOAL_OPEN,
  PC_GOAL_REACHED,
  PC_GOAL_INFEASIBLE,
  PC_GOAL_TOO_LARGE,
  PC_GOAL_UNSEEN, // Only a run could tell, and threads run it, which no observer sees.
} pc_goal_state;

#define PC_SIZE_ABOVE_ONE "a size above 1"

// It is to hold for some value of its ranges.
typedef struct pc_goal {
  pc_goal_kind kind;
  const pc_function *function;
  const pc_op *op;        // Null for an argument.
  const char *what;       // "no trip"
  const pc_term *exact;   // With the guards of the regions around it; may depend on unknowns.
  pc_condition condition; // What is left of that without them.
  const pc_block *block;  // For code: the region, or null for the op's own work.
  int parent;             // The goal of the region around it, or -1.
  bool is_of_subject;
  uint64_t focus;     // The variables of its own condition, as in pc_term.
  int argument;       // If it has no op.
  bool is_about_size; // It asks only that a size be above 1.
  pc_goal_state state;
} pc_goal;

// Terms for one argument of the reference. Those that it does not have are null.
typedef struct pc_argument_model {
  const pc_term *value; // Of an integer scalar.
  const pc_term *shape[PC_MAX_RANK];
  const pc_term *lowest, *highest;
  // A tensor of coordinates has a greatest element for each place in its last dim.
  int column_count;
  const pc_term *column_highest[PC_MAX_RANK];
  const pc_term *offset, *strides[PC_MAX_RANK]; // If a memref's type leaves one of them open.
  bool is_read_anywhere;                        // Its elements are read at positions that vary.
  bool is_read_by_column;                       // And at a fixed place in a short last dim.
  bool holds_positions;                         // Its data must always come from the choices.
  bool prefers_distinct;                        // Its elements are places that an op stores to.
  bool may_alias, is_written;
  int alias_of; // The earlier argument whose buffer it is assumed to share, or its own number.
} pc_argument_model;

typedef struct pc_model_request {
  const pc_function *reference;
  const pc_function *other; // The subject's function, or null.
  const pc_given_inputs *given;
  const char *const *assumptions;
  int assumption_count;
  const pc_function *written; // The reference with the names and comments that its user gave it.
  bool varies_layouts;        // Whether the subject takes a memref's layout from its input.
} pc_model_request;

typedef struct pc_model {
  pc_model_request request;
  pc_arena arena;
  pc_terms terms;
  pc_argument_model *arguments;
  int choice_count, requirement_count, goal_count, move_count;
  pc_choice *choices;
  pc_requirement *requirements;
  pc_goal *goals;
  pc_condition *moves; // For each op of the reference that moves elements: that it moves one.
  const pc_term *work; // About how many steps a run of both programs takes.
  bool compares_floats;
  int compared_count;
  double *compared; // Constants that floats are compared with.
  bool has_assumptions;
  int separate_count;
  int *separate;          // Pairs of arguments that are assumed not to alias.
  bool has_unknown_sizes; // A trip count or a shape is unknown, and so is the work.
  bool is_approximate;    // A loop changes a shape, so terms prove nothing.
  int marked_count;
  uint8_t *marks; // By term number, for model.c.
} pc_model;

// The model must stay where it is. Release it whatever the status.
pc_status pc_build_model(const pc_model_request *request, pc_model *model, pc_diag *diag);
void pc_model_release(pc_model *model);

// ---- For the code that builds it, under the guard of its arena

// The choice's term. It is added if it is new.
const pc_term *pc_model_choice(pc_model *model, pc_choice choice);
// The same for one that may be any integer of the argument's element type.
const pc_term *pc_integer_choice(pc_model *model, pc_choice_kind kind, int argument, int index);
pc_condition pc_make_condition(pc_model *model, const pc_term *guard, const pc_term *term);
// A conjunction without those of its parts that depend on unknowns.
const pc_term *pc_known_part(const pc_term *condition);
void pc_add_requirement(pc_model *model, pc_requirement_kind kind, const pc_term *guard,
                        const pc_term *term);
// Its number; or -1 if no input can affect it, or it is there already.
int pc_add_goal(pc_model *model, pc_goal goal);
void pc_mark_position(pc_model *model, const pc_term *term);

// The parts of building it: arguments.c, assumptions.c and trace.c.
void pc_model_arguments(pc_model *model);
void pc_add_argument_goals(pc_model *model);
void pc_read_assumptions(pc_model *model);
void pc_trace_function(pc_model *model, const pc_function *function, bool is_subject);

#endif
