// The simple mistakes in an op that are tried as causes.
#ifndef PADCHECK_CHECK_EXPLAIN_MUTATIONS_H
#define PADCHECK_CHECK_EXPLAIN_MUTATIONS_H

#include "check/explain/graph.h"

typedef enum pc_mutation_scope { PC_WHOLE_OP, PC_ONE_DIM, PC_ONE_DIM_OR_ALL } pc_mutation_scope;

// What must be seen before a mutation that fits is called the cause.
typedef enum pc_proof {
  PC_BY_VALUES, // Enough wrong values, which are not all 0.
  PC_BY_ZEROS,  // They may all be 0.
  PC_BY_A_RUN,  // Several in a row, all different: many faults move a lone element by one.
  PC_BY_POISON, // The bytes of unwritten memory speak for themselves, wherever they are.
  PC_BY_BLANKS, // Many sums that are 0, although the mutation is only about their being 0.
} pc_proof;

enum { PC_EDIT_TEXT_SIZE = 160 };

struct pc_probes;

typedef struct pc_edit {
  const pc_graph *graph;
  pc_node *node;
  int dim, amount; // The dim is the source's, unless the mutation says otherwise.
  bool is_for_all_dims;
  int variant; // From 0, for a row that has several.
  struct pc_analysis *analysis;
  const struct pc_probes *probes; // A mutation may choose its numbers to suit these.
  char *text;                     // See pc_word_edit().
} pc_edit;

// A row of a table, which ends with a zeroed one.
typedef struct pc_mutation {
  const char *id; // Null in a row that is another form of the mistake above it.
  // The ambiguity guard, or null: whether faults of other kinds could give the same output on the
  // op as it is written. Its dim is below 0 for all dims.
  bool (*is_ambiguous)(const pc_edit *edit);
  pc_proof proof;

  unsigned features; // That the node must have.
  pc_mutation_scope scope;
  int amount;
  bool (*apply)(const pc_edit *edit); // False if it changes nothing.
  const char *text;                   // Where one dim is mutated, its name follows.
  int variants;                       // How many to try, if it is a search; else 0.
  bool is_math;                       // Whether --math could allow it.
} pc_mutation;

// The narrowest form comes first.
#define PC_MUTATION(id, proof, guard, features, scope, apply, amount, text)                        \
  { id, guard, PC_BY_##proof, features, PC_##scope, amount, apply, text, 0, false }
#define PC_OTHER_FORM(...) PC_MUTATION(NULL, VALUES, NULL, __VA_ARGS__)

// A mutation with numbers to be found, such as a tile size. It words its own text. So many are
// tried that it takes more evidence. A null id makes it another form.
#define PC_SEARCH(id, apply, amount, variants)                                                     \
  { id, NULL, PC_BY_VALUES, 0, PC_WHOLE_OP, amount, apply, "", variants, false }

// Gives the mutation this text in place of its row's. Always true.
bool pc_word_edit(const pc_edit *edit, const char *format, ...) PC_PRINTF(2);

// Those of windows, padding and bounds checks, which go by a node's features.
extern const pc_mutation pc_shared_mutations[];

// Parts for other tables. The first two take null, and say whether they changed anything.
bool pc_set_parameter(int64_t *parameter, int64_t value);
bool pc_swap_parameters(int64_t *a, int64_t *b);
bool pc_ignore_offset(const pc_edit *edit);
bool pc_move_offset(const pc_edit *edit);
bool pc_has_two_taps(const pc_edit *edit);

#endif
