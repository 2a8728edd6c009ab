// The range that each parameter of each op has reached, for a campaign's summary.
#ifndef PADCHECK_FUZZ_FAMILIES_RANGES_H
#define PADCHECK_FUZZ_FAMILIES_RANGES_H

#include "check/problem/parameters.h"
#include "check/support/json.h"
#include "fuzz/families/family.h"

// Ops of every family have their parameters named as a problem's, and a transfer has one more.
enum { PC_PARAM_LANES = PC_PARAMETER_COUNT, PC_RANGE_COLUMNS };

typedef struct pc_range_row {
  uint64_t noted; // A bit for each column.
  struct pc_value_range {
    int64_t least, most;
    uint64_t words; // Of a parameter that is no number: a bit for each value.
  } columns[PC_RANGE_COLUMNS];
} pc_range_row;

// Zeroed, they are empty.
struct pc_ranges {
  pc_range_row rows[PC_FAMILY_COUNT + PC_OPERATOR_COUNT * PC_MAX_SPATIAL];
};

static inline pc_range_row *pc_family_ranges(pc_ranges *ranges, pc_family family) {
  return &ranges->rows[family];
}
static inline pc_range_row *pc_problem_ranges(pc_ranges *ranges, const pc_problem *problem) {
  return &ranges->rows[PC_FAMILY_COUNT + (int)problem->op * PC_MAX_SPATIAL + problem->spatial_dims -
                       1];
}

void pc_note_value(pc_range_row *row, int column, int64_t value);
void pc_note_values(pc_range_row *row, int column, const pc_numbers *values);
void pc_note_case_ranges(const pc_case_spec *spec, pc_ranges *ranges);
void pc_unite_ranges(pc_ranges *ranges, const pc_ranges *other);

// As they are stored: {"conv2d": {"dtype": ["f16"], "batch": [1, 513]}}. `*table` may be null.
void pc_add_ranges_to_table(const pc_ranges *ranges, json_t **table);
void pc_unite_range_tables(json_t **table, json_t *other);
// Lines that begin at that column, but for the first.
void pc_print_ranges(json_t *table, int indent, FILE *stream);

#endif
