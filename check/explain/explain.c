#include "check/explain/explain.h"

#include "check/explain/analysis.h"

enum { FIRST_EXAMPLES = 3, LATER_EXAMPLES = 1, MOST_OUTPUTS_TOLD = 8 };

json_t *pc_cause_json(const pc_cause *cause) {
  return json_pack(cause->dim < 0 ? "{ss ss? ss sI}" : "{ss ss? ss sI si}", "id", cause->id, "op",
                   cause->op, "text", cause->text, "unpredicted", (json_int_t)cause->unpredicted,
                   "dim", cause->dim);
}

static void explain_causes(pc_analysis *analysis, pc_causes *causes) {
  pc_find_causes(analysis, causes);
  for (int i = 0; i < causes->count; i++)
    pc_report_add(analysis, "candidates", pc_cause_json(&causes->candidates[i]));
  if (causes->is_named)
    pc_report_set(analysis, analysis->report, "cause", pc_cause_json(causes->candidates));
}

static void name_problem(pc_analysis *analysis, const pc_problem *problem) {
  pc_problem_text line = pc_format_driver_line(problem);
  pc_report_set(analysis, analysis->report, "problem",
                json_string(pc_format_problem(problem).text));
  if (*line.text)
    pc_report_set(analysis, analysis->report, "driver_line", json_string(line.text));
}

static void build_graph(void *context) {
  pc_analysis *analysis = context;
  pc_graph_build(&analysis->graph, analysis->reference->function, analysis->reference->inputs);
}

static void explain(void *context) {
  pc_analysis *analysis = context;
  const pc_reference *reference = analysis->reference;
  analysis->graph = (pc_graph){&analysis->arena, .classes = analysis->explanation->node_classes};
  build_graph(analysis);

  if (analysis->graph.has_problem)
    name_problem(analysis, &analysis->graph.problem);

  analysis->output_count = reference->outputs.count;
  analysis->outputs = PC_NEW(&analysis->arena, pc_output, analysis->output_count);
  const pc_output *first = NULL;
  for (int i = 0, told = 0; i < analysis->output_count; i++) {
    pc_output *output = pc_find_wrong(analysis, i);
    pc_report_add(analysis, "mismatches_by_output", json_integer(output->wrong_count));
    if (output->wrong_count == 0 || told++ >= MOST_OUTPUTS_TOLD)
      continue;
    first = first ? first : output;
    pc_explain_regions(analysis, output);
    pc_explain_indices(analysis, output);
    pc_explain_values(analysis, output);
    pc_explain_examples(analysis, output, output == first ? FIRST_EXAMPLES : LATER_EXAMPLES);
  }
  if (!first)
    return;
  pc_explain_map(analysis, first);
  explain_causes(analysis, &analysis->explanation->causes);
  if (analysis->explanation->picture)
    pc_draw_picture(analysis, first, analysis->explanation->picture);
}

pc_status pc_explain(const pc_reference *reference, const pc_tensors *actual,
                     const pc_verdict *verdict, pc_explanation *explanation, pc_diag *diag) {
  json_decref(explanation->report);
  explanation->report = NULL;
  explanation->causes = (pc_causes){0};
  if (!explanation->node_classes)
    return PC_FAIL(diag, PC_INVALID, "the explanation was given no node classes");
  json_t *report =
      json_pack("{sI sI s[] s[] sn s[] s[] s[]}", "mismatches", (json_int_t)verdict->mismatches,
                "elements", (json_int_t)verdict->elements, "mismatches_by_output", "pattern",
                "cause", "candidates", "examples", "map");
  if (!report)
    return PC_OUT_OF_MEMORY(diag);
  pc_analysis analysis = {.reference = reference, actual, explanation, .report = report};
  pc_status status = pc_arena_guard(&analysis.arena, explain, &analysis, diag);
  pc_graph_release(&analysis.graph);
  pc_arena_free(&analysis.arena);
  if (status == PC_OK)
    explanation->report = report;
  else
    json_decref(report);
  return status;
}

bool pc_put_as_problem(const pc_function *function, const pc_tensors *inputs,
                       pc_node_classes *classes, pc_problem *problem) {
  pc_analysis analysis = {.reference = &(pc_reference){.function = function, .inputs = inputs}};
  analysis.graph = (pc_graph){&analysis.arena, .classes = classes};
  pc_status status = pc_arena_guard(&analysis.arena, build_graph, &analysis, &(pc_diag){0});
  *problem = analysis.graph.problem;
  pc_graph_release(&analysis.graph);
  pc_arena_free(&analysis.arena);
  return status == PC_OK && analysis.graph.has_problem;
}
