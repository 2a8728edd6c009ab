// A convolution in any direction, as an implicit GEMM. Each element of the result is a sum over
// terms, and each term has two indices: an outer one (a channel, or an image) and a step (a tap, or
// a position). Terms are numbered with the outer index running fastest.
#ifndef PADCHECK_FUZZ_FAMILIES_PROBLEM_EXPLAIN_CONV_H
#define PADCHECK_FUZZ_FAMILIES_PROBLEM_EXPLAIN_CONV_H

#include "fuzz/families/problem/explain/problem_node.h"

// The windows lie in the wide tensor, and the narrow one has a position for each. They are the
// image and the output of a convolution, and the other way round if it is transposed.
typedef enum pc_conv_result {
  PC_GIVES_NARROW, // From the wide tensor and the filter.
  PC_GIVES_WIDE,   // From the narrow one and the filter.
  PC_GIVES_FILTER, // From the wide and the narrow one.
  PC_GIVES_BIAS,   // From d_output alone, as the column's factor.
} pc_conv_result;

// A term's two factors. The row's is the same for all columns of a group, and the column's for all
// rows.
enum { PC_ROW_FACTOR, PC_COLUMN_FACTOR };

typedef enum pc_cut { PC_TIES_TO_EVEN, PC_TOWARD_ZERO, PC_TIES_AWAY } pc_cut;

typedef struct pc_conv_factor {
  const pc_node *input;
  pc_view view;
  double zero_point;
  bool is_unsigned;
  int kept_bits; // Of each significand; or 0 for all.
  pc_cut cut;
  double smallest; // What is smaller than this is read as 0.
} pc_conv_factor;

// Ways to number the terms of a sum, or sets of them.
typedef enum pc_term_order {
  PC_BY_OUTER,
  PC_BY_STEP_IN_DIM, // One for each spatial dim.
  PC_BY_STEP = PC_BY_STEP_IN_DIM + PC_MAX_SPATIAL,
  PC_OUTER_FASTEST,
  PC_STEP_FASTEST,
  PC_TERM_ORDERS
} pc_term_order;

// Terms whose number, modulo `period` if that is not 0, is from `begin` up to `end`.
typedef struct pc_term_span {
  pc_term_order order;
  int64_t begin, end, period;
} pc_term_span;

// What is done to the running sum after each chunk of terms.
typedef enum pc_chunk_end {
  PC_GOES_ON,
  PC_ROUNDS_SUM,
  PC_ROUNDS_CHUNK,
  PC_CLAMPS_SUM,
  PC_CLAMPS_CHUNK
} pc_chunk_end;

// How the first channel of a group is found in the row's factor.
typedef enum pc_group_start {
  PC_AFTER_OTHER_GROUPS,
  PC_AT_ZERO,
  PC_BY_COLUMNS,  // The group times the wrong number of channels.
  PC_INTERLEAVED, // The group is the channel's remainder.
} pc_group_start;

typedef struct pc_conv_problem_node {
  pc_problem_node base;
  pc_conv_result gives;
  pc_conv_factor factors[2];
  int64_t outer_count, step_count, steps[PC_MAX_SPATIAL];
  int column_dim;
  int64_t columns_per_group, channels_per_group; // The second of the row's factor.
  const char *outer_noun, *step_noun;
  struct pc_term_search *search; // Shared by all copies of the node.

  // Mutations set these, and edit the factors.
  double pad_value;
  bool multiplies_padding;        // By 0, after reading what the bounds mutations say.
  bool keeps_remainders;          // Of the division by the stride.
  bool splits_steps_wrongly;      // By the extent of H, not that of W.
  unsigned flipped;               // A bit for each dim.
  int64_t unreached[PC_MAX_RANK]; // How many sums at the end of each dim are not made.
  pc_group_start group_start;
  pc_index_mistake column_mistake, bias_mistake;
  pc_term_span weighted;
  double weight; // Of those terms.
  pc_chunk_end chunk_end;
  pc_term_order chunk_order;
  int64_t chunk;
  double start, bias_weight, added_last;
  bool has_early_relu, rounds_before_bias, passes_f32;
  pc_cut rounding;
} pc_conv_problem_node;

static inline int64_t pc_term_count(const pc_conv_problem_node *conv) {
  return conv->outer_count * conv->step_count;
}

// ---- conv_factors.c

// How many numbers the order has; and that of a term.
int64_t pc_order_extent(const pc_conv_problem_node *conv, pc_term_order order);
int64_t pc_term_number(const pc_conv_problem_node *conv, pc_term_order order, int64_t outer,
                       int64_t step);
// One factor of `count` terms from `first` of the sum at `position`. False if some would come from
// outside their tensor; those are 0.
bool pc_gather_factors(const pc_conv_problem_node *conv, int factor, const int64_t *position,
                       int64_t first, int64_t count, double *values);
// The coordinate in the source, in a spatial dim, of the row's factor. False if it falls between
// two strides.
bool pc_conv_coordinate(const pc_conv_problem_node *conv, int dim, int64_t position, int64_t step,
                        int64_t *coordinate);
double pc_cut_to_bits(double value, int bits, pc_cut cut);

// ---- conv_sums.c

enum { PC_MOST_CHUNKED_TERMS = 1 << 13 };

// The same for the products.
bool pc_gather_products(const pc_conv_problem_node *conv, const int64_t *position, int64_t first,
                        int64_t count, double *products);
// With the bias, and before the ReLU and the rounding.
double pc_conv_biased(const pc_conv_problem_node *conv, const int64_t *position, double sum);
// How far the order of the additions moves a sum in practice.
double pc_conv_slack(const pc_conv_problem_node *conv, double sum, double squares);
pc_prediction pc_predict_conv(const pc_node *node, const int64_t *position);
pc_status pc_cache_conv(pc_arena *arena, pc_node *node, pc_diag *diag);

// ---- conv_terms.c

enum { PC_RANGES_TRIED = 3 };

struct pc_term_search *pc_new_term_search(pc_arena *arena);
// These find the range of terms from the errors. Their variants are the ranges in each order.
enum { PC_TERM_VARIANTS = PC_RANGES_TRIED * PC_TERM_ORDERS };
bool pc_weigh_terms(const pc_edit *edit); // The amount is the weight: 0 or 2.

// ---- conv_mutations.c

extern const pc_mutation pc_conv_problem_mutations[];

#endif
