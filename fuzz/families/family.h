// An op family is one table, and each has a folder of its own. The generator, the shrinker and the
// rest know a family only through it.
#ifndef PADCHECK_FUZZ_FAMILIES_FAMILY_H
#define PADCHECK_FUZZ_FAMILIES_FAMILY_H

#include "fuzz/families/classes.h"
#include "fuzz/families/spec.h"

// FAMILY(ID, name): pc_NAME_family is the table. New families go at the end.
#define PC_FAMILIES(FAMILY)                                                                        \
  FAMILY(IM2COL, im2col)                                                                           \
  FAMILY(PAD, pad)                                                                                 \
  FAMILY(TRANSFER, transfer)                                                                       \
  FAMILY(CONV, conv)                                                                               \
  FAMILY(POOL, pool)                                                                               \
  FAMILY(COL2IM, col2im)

typedef enum pc_family {
#define FAMILY(id, name) PC_FAMILY_##id,
  PC_FAMILIES(FAMILY)
#undef FAMILY
      PC_FAMILY_COUNT
} pc_family;

#define PC_ALL_FAMILIES ((1U << PC_FAMILY_COUNT) - 1)

// The outer and the inner one are the first and the last spatial dim, or dim of a plain tensor.
typedef enum pc_long_dim {
  PC_LONG_OUTER,
  PC_LONG_INNER,
  PC_LONG_BATCH,
  PC_LONG_CHANNEL,
  PC_LONG_FEATURE,
  PC_LONG_GROUP,
  PC_LONG_DIM_COUNT
} pc_long_dim;

// When in the shrinker's search a family's move is made.
typedef enum pc_shrink_stage {
  PC_SIMPLIFY,    // The same shapes, with fewer options.
  PC_REORDER,     // Towards the usual order of dims.
  PC_DROP_DIMS,   // Never to rank 0 or to no spatial dim: tools have other bugs there.
  PC_LAST_RESORT, // When nothing else gains.
  PC_SHRINK_STAGE_COUNT
} pc_shrink_stage;

typedef struct pc_recipe pc_recipe;       // generate.h
typedef struct pc_generator pc_generator; // generator.h
typedef struct pc_emitter pc_emitter;     // ir.h
typedef struct pc_lifter pc_lifter;       // ir.h
typedef struct pc_drafts pc_drafts;       // moves.h
typedef struct pc_knobs pc_knobs;         // moves.h

typedef struct pc_ranges pc_ranges; // ranges.h

// Up to a null.
typedef struct pc_number_lists {
  pc_numbers *items[8];
} pc_number_lists;

// The fields from `draw` to `nodes` are required, but of a step that is a problem only a few.
struct pc_family_table {
  pc_family id;
  const char *name;
  unsigned entries; // A bit for each pc_entry of a backend that runs its ops.
  int weight;       // Its share of the cases.
  // Its ops also go beside those of other families, and then the case is not about them.
  bool is_auxiliary;
  bool is_problem;          // Its step is a whole case: see problems.h.
  bool is_iree_only;        // Upstream's tools cannot read its ops.
  bool has_rewrites;        // gpu/lower has passes for its ops.
  bool absorbs_pad;         // Its descriptor takes in a tensor.pad before the op.
  uint64_t unshrunk_traits; // No move takes these away, so they say nothing of what a bug needs.
  // From 1, each dim's place in the order in which those of all families are made long; or 0.
  uint8_t long_dim_order[PC_LONG_DIM_COUNT];

  // Appends the steps of one case to the generator's spec.
  void (*draw)(pc_generator *generator);
  // Derives the step's shape. False if there is no such op.
  bool (*infer_shapes)(pc_case_spec *spec, pc_step *step);
  pc_value *(*emit)(pc_emitter *emitter, const pc_step *step);
  bool (*owns)(const pc_op *op);
  // Appends the step for an op that it owns. False if the op is to be left out.
  bool (*lift)(pc_lifter *lifter, const pc_op *op);
  // The numbers that the shrinker is to make plainer.
  void (*list_knobs)(pc_knobs *knobs, const pc_step *step);
  void (*note_ranges)(const pc_case_spec *spec, const pc_step *step, pc_ranges *ranges);
  // Adds the op's edges beyond `traits`, and gives those traits that cannot change its result.
  uint64_t (*classify)(const pc_descriptor *op, uint64_t traits, pc_classes *classes);
  // How its ops are traced and mutated in a report; see check/explain/node.h.
  const struct pc_node_class *nodes;

  // The input types that `draw` can take under the recipe, as a bit for each. Null for all.
  uint64_t (*dtypes)(const pc_recipe *recipe);
  // For an op that sums: fits the data to its length, and singles out the operand whose turn it is.
  void (*fit_data)(const pc_case_spec *spec, const pc_step *step, pc_filler *filler);
  // The lists whose entries may be given at run time.
  pc_number_lists (*list_dynamic)(pc_step *step);
  // For an op that moves a vector: its shape, and how the function returns it.
  const pc_numbers *(*vector_shape)(const pc_step *step);
  pc_value *(*emit_vector_result)(pc_emitter *emitter, pc_value *vector);
  // For an op whose shape follows from its source's: makes the source give what the step's shape
  // now is.
  bool (*infer_source)(pc_case_spec *spec, pc_step *step);
  // For an op that has the dims of its source: forgets one that its shape has lost.
  bool (*drop_dim)(pc_case_spec *spec, int index, int dim);
  // For an op of several element types: corrects those after every step was given the same.
  void (*retype)(pc_case_spec *spec, pc_step *step);
  void (*moves[PC_SHRINK_STAGE_COUNT])(const pc_drafts *drafts, int index);
};

#define FAMILY(id, name)                                                                           \
  extern const pc_family_table pc_##name##_family;                                                 \
  extern const struct pc_node_class pc_##name##_nodes;
PC_FAMILIES(FAMILY)
#undef FAMILY
extern const pc_family_table *const pc_families[PC_FAMILY_COUNT];
// One class for the problems of all families.
extern const struct pc_node_class pc_problem_nodes;

// For pc_explanation.node_classes.
const struct pc_node_class *pc_family_nodes(int family);

#endif
