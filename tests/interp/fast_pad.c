// The tensor.pad evaluator against pc_pad_origin().
#include "check/inputs/fill.h"
#include "tests/interp/callers_memory.h"
#include "tests/interp/definitions.h"

DEFINITION_SUITE(fast_pad);

static int wrong_candidates_tried;

static pc_origin origin_of(const void *op, const int64_t *position) {
  return pc_pad_origin(op, position);
}

static const char *program_of(const pc_pad_desc *op) {
  const char *arguments = "", *source = type_text("tensor", &op->source),
             *result = type_text("tensor", &op->result), *dtype = pc_dtype_name(op->source.dtype);
  for (int d = 0; d < op->source.rank; d++)
    arguments = text_of("%s%s%%i%d: index", arguments, d ? ", " : "", d);
  return text_of("func.func @main(%%source: %s, %%pad: %s) -> %s {\n"
                 "  %%0 = tensor.pad %%source low%s high%s {\n"
                 "  ^bb0(%s):\n"
                 "    tensor.yield %%pad : %s\n"
                 "  } : %s to %s\n"
                 "  return %%0 : %s\n}",
                 source, dtype, result, list_text(op->low, op->source.rank),
                 list_text(op->high, op->source.rank), arguments, dtype, source, result, result);
}

static void check_op(pc_random *random, pc_pad_desc *op, outcomes *seen) {
  op->result = op->source;
  for (int d = 0; d < op->source.rank; d++)
    op->result.shape[d] += op->low[d] + op->high[d];
  pc_tensors inputs = {0};
  add_input(random, &op->source, &inputs);
  add_input(random, &(pc_view){.dtype = op->source.dtype}, &inputs);
  const char *text = program_of(op);
  check_gather(text, &inputs, origin_of, op, &op->result, seen);
  wrong_candidates_tried += check_callers_memory(random, text, &inputs);
  pc_tensors_release(&inputs);
}

Test(fast_pad, every_element_is_the_one_that_the_definition_names) {
  static const int64_t largest_extents[PC_MAX_RANK + 1] = {0, 300, 40, 10, 5, 3, 2,
                                                           2, 2,   1,  1,  1, 1};
  outcomes seen = {0};
  for (uint64_t i = 0; i < 1000; i++) {
    pc_random random = pc_random_for(1, i);
    pc_pad_desc op = {.source.dtype = draw_dtype(&random)};
    int rank = op.source.rank = pc_below(&random, PC_MAX_RANK + 1);
    for (int d = 0; d < rank; d++) {
      op.source.shape[d] =
          pc_chance(&random, 2) ? 0 : pc_between(&random, 1, largest_extents[rank]);
      if (!pc_chance(&random, 150 / (rank + 1)))
        continue;
      int64_t slide = pc_chance(&random, 3) ? (int64_t)1 << pc_between(&random, 30, 59) : 0;
      op.low[d] = pc_between(&random, -1, 3) + slide;
      op.high[d] = pc_max(pc_between(&random, -1, 3) - slide, -op.low[d] - op.source.shape[d]);
    }
    check_op(&random, &op, &seen);
  }
  CHECK(seen.by_origin[PC_FROM_SOURCE] > 10000 && seen.by_origin[PC_INPUT_PADDING] > 10000);
  CHECK(wrong_candidates_tried > 10000);
}

Test(fast_pad, short_rows_that_recur_are_shuffled) {
  outcomes seen = {0};
  for (uint64_t i = 0; i < 40; i++) {
    pc_random random = pc_random_for(3, i);
    pc_pad_desc op = {.source = {.dtype = draw_dtype(&random), .rank = 4}};
    for (int d = 3; d >= 0; d--) {
      op.source.shape[d] =
          d ? pc_between(&random, 2, 12) : 2 + 20000 / pc_shape_count(op.source.shape + 1, 3);
      op.low[d] = pc_chance(&random, 50) ? pc_between(&random, -1, 2) : 0;
      op.high[d] = pc_chance(&random, 50) ? pc_between(&random, 0, 2) : 0;
    }
    check_op(&random, &op, &seen);
  }
  CHECK(fewest_tiles_moved() > 10000);
}

Test(fast_pad, a_result_larger_than_the_caches_is_streamed_at_any_alignment) {
  enum { ROWS = 1300, COLUMNS = 20011 };
  pc_pad_desc op = {{.dtype = PC_I8, .rank = 2, .shape = {ROWS, COLUMNS}}, .high = {0, 2}};
  op.result = op.source;
  op.result.shape[1] += 2;
  pc_tensor source;
  CHECK_OK(pc_tensor_create_like(&op.source, &source, &diag));
  pc_fill(&(pc_filler){.style = PC_FILL_COUNTING}, &source.view);
  int8_t padding[] = {-1, -1};
  pc_tensor inputs[] = {source, {.view = {.data = padding, .dtype = PC_I8}}};
  pc_tensors outputs;
  CHECK_OK(run_text(program_of(&op), &(pc_tensors){2, inputs}, &outputs));
  for (int64_t row = 0; row < ROWS; row++) {
    const char *found = (char *)outputs.items[0].view.data + row * (COLUMNS + 2);
    CHECK(memcmp(found, (char *)source.view.data + row * COLUMNS, COLUMNS) == 0);
    CHECK(memcmp(found + COLUMNS, padding, 2) == 0);
  }
  pc_tensors_release(&outputs);
  pc_tensor_release(&source);
}

Test(fast_pad, large_results_are_shared_among_threads) {
  // Many rows, few rows, one row, and dims that join.
  pc_pad_desc ops[] = {
      {{.rank = 2, .shape = {509, 101}}, .low = {2, 1}, .high = {-1, 3}},
      {{.rank = 2, .shape = {3, 17001}}, .low = {1, -2}, .high = {0, 5}},
      {{.rank = 1, .shape = {52001}}, .low = {7}, .high = {3}},
      {{.rank = 4, .shape = {5, 41, 37, 7}}, .low = {0, 1, 1, 0}, .high = {0, 2, 1, 0}}};
  pc_random random = pc_random_for(2, 0);
  outcomes seen = {0};
  for (int i = 0; i < PC_COUNT_OF(ops); i++) {
    ops[i].source.dtype = PC_F64;
    check_op(&random, &ops[i], &seen);
    CHECK(pc_view_count(&ops[i].result) * 8 >= LARGE_BYTES);
  }
}
