#include "tests/operators/problems.h"

#include "check/diff/examine.h"
#include "check/explain/node.h"
#include "fuzz/families/family.h"

static int64_t draw_layout(pc_random *random, int spatial_dims) {
  int order[2 + PC_MAX_SPATIAL];
  char letters[sizeof(int64_t)] = "";
  int64_t value;
  if (pc_chance(random, 70))
    return pc_layout_value(spatial_dims, pc_chance(random, 50));
  pc_shuffled(random, order, 2 + spatial_dims);
  for (int d = 0; d < 2 + spatial_dims; d++)
    letters[d] = pc_logical_letters(spatial_dims)[order[d]];
  memcpy(&value, letters, sizeof value);
  return value;
}

static int64_t draw_value(pc_random *random, const pc_problem *problem, pc_parameter id) {
  const pc_parameter_info *info = &pc_parameters[id];
  switch (id) {
  case PC_PARAM_DTYPE:
    return pc_pick_bit(random, pc_operators[problem->op]->dtypes);
  case PC_PARAM_LAYOUT:
    return draw_layout(random, problem->spatial_dims);
  case PC_PARAM_BATCH:
    return pc_between(random, 1, 2);
  case PC_PARAM_IN_CHANNELS:
    return pc_between(random, 1, pc_chance(random, 10) ? 40 : 3);
  case PC_PARAM_SIZE:
    return pc_between(random, 1, (int64_t[]){80, 12, 5}[problem->spatial_dims - 1]);
  default:
    return pc_between(random, info->least, pc_min(info->most, 3));
  }
}

pc_problem draw_problem(pc_random *random, pc_operator op) {
  for (;;) {
    pc_problem problem = pc_plainest_problem(op, 1 + pc_below(random, PC_MAX_SPATIAL));
    for (pc_parameter id = 0; id < PC_FIRST_DERIVED; id++)
      for (int axis = 0; axis < pc_axis_count(id, problem.spatial_dims); axis++)
        if (pc_parameters_in_use(&problem) >> id & 1)
          pc_put_parameter(&problem, id, axis, draw_value(random, &problem, id));
    if (pc_problem_finish(&problem, &diag) == PC_OK)
      return parse_problem(text_of("%s", pc_format_problem(&problem).text));
  }
}

pc_problem parse_problem(const char *text) {
  pc_problem problem;
  test_subject = text;
  CHECK_OK(pc_problem_parse(text, &problem, &diag));
  return problem;
}

static pc_tensors create_tensor(const pc_problem *problem, int index) {
  pc_problem_desc desc = pc_describe_problem(problem);
  pc_problem_tensors tensors = pc_operators[problem->op]->list_tensors(problem);
  pc_view like = pc_in_memory_order(&tensors.items[index], index ? &desc.output : desc.inputs);
  pc_tensors list = {0};
  CHECK_OK(pc_tensors_grow(&list, 1, &diag));
  CHECK_OK(pc_tensor_create(like.dtype, like.rank, like.shape, list.items, &diag));
  return list;
}

pc_tensors fill_input(const pc_problem *problem, pc_fill_style style, unsigned math,
                      uint64_t seed) {
  pc_tensors inputs = create_tensor(problem, 0);
  pc_filler filler = {style, 50, .random = pc_random_for(seed, 0)};
  pc_operators[problem->op]->fit_data(problem, 0, math, &filler);
  pc_fill(&filler, &inputs.items->view);
  return inputs;
}

pc_verdict judge_naive_loops(const pc_problem *problem, const pc_tensors *inputs, variant kind,
                             unsigned math, pc_causes *causes) {
  pc_tensors actual = create_tensor(problem, 1);
  pc_problem_desc desc = pc_describe_problem(problem);
  desc.inputs[0].data = inputs->items->view.data;
  desc.output.data = actual.items->view.data;
  memset(desc.output.data, PC_MODEST_BYTE,
         (size_t)pc_tensors_count(&actual) * pc_dtype_size(problem->dtype));
  naive_solve(&desc, kind);

  pc_program *program;
  pc_explanation explanation = {.node_classes = pc_family_nodes};
  pc_verdict verdict;
  CHECK_OK(pc_problem_program(problem, &program, &diag));
  CHECK_OK(pc_examine_candidate(main_function(program), inputs, &actual, math, &explanation,
                                &verdict, &diag));
  CHECK_EQUAL(verdict.elements, pc_tensors_count(&actual));
  if (causes)
    *causes = explanation.causes;
  json_decref(explanation.report);
  pc_tensors_release(&actual);
  pc_program_free(program);
  return verdict;
}
