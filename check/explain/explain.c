#include "check/explain/explain.h"

#include "check/explain/inquiry.h"

enum { FIRST_EXAMPLES = 3, LATER_EXAMPLES = 1, MOST_OUTPUTS_TOLD = 8 };

typedef struct request {
  pc_inquiry inquiry;
  const pc_tensors *actual;
  const char *picture;
} request;

static void explain_output(pc_inquiry *inquiry, const pc_output *output, bool is_first) {
  pc_explain_regions(inquiry, output);
  pc_explain_indices(inquiry, output);
  pc_explain_values(inquiry, output);
  pc_explain_examples(inquiry, output, is_first ? FIRST_EXAMPLES : LATER_EXAMPLES);
}

static void explain(void *context) {
  request *asked = context;
  pc_inquiry *inquiry = &asked->inquiry;
  const pc_reference *reference = inquiry->reference;
  pc_graph_build(&inquiry->arena, reference->function, reference->inputs, &inquiry->graph);
  for (int i = 0; i < inquiry->graph.count; i++)
    if (inquiry->graph.nodes[i]->kind == PC_NODE_IM2COL)
      pc_keep_im2col_shares(&inquiry->arena, inquiry->graph.nodes[i]);

  inquiry->output_count = reference->outputs.count;
  inquiry->outputs = PC_NEW(&inquiry->arena, pc_output, inquiry->output_count);
  const pc_output *first = NULL;
  for (int i = 0, told = 0; i < inquiry->output_count; i++) {
    pc_output *output = &inquiry->outputs[i];
    *output = (pc_output){i, &reference->outputs.items[i], &asked->actual->items[i],
                          inquiry->graph.roots[i],
                          .count = pc_tensor_count(&reference->outputs.items[i])};
    pc_find_wrong(inquiry, output);
    pc_report_add(inquiry, "mismatches_by_output", json_integer(output->wrong_count));
    if (output->wrong_count == 0 || told++ >= MOST_OUTPUTS_TOLD)
      continue;
    first = first ? first : output;
    explain_output(inquiry, output, output == first);
  }
  if (!first)
    return;
  pc_explain_map(inquiry, first);
  pc_explain_causes(inquiry);
  if (asked->picture)
    pc_draw_picture(inquiry, first, asked->picture);
}

pc_status pc_explain(const pc_reference *reference, const pc_tensors *actual,
                     const pc_verdict *verdict, pc_explanation *explanation, pc_diag *diag) {
  json_decref(explanation->report);
  explanation->report = NULL;
  json_t *report =
      json_pack("{sI sI s[] s[] sn s[] s[] s[]}", "mismatches", (json_int_t)verdict->mismatches,
                "elements", (json_int_t)verdict->elements, "mismatches_by_output", "pattern",
                "cause", "candidates", "examples", "map");
  if (!report)
    return PC_OUT_OF_MEMORY(diag);
  request asked = {{.reference = reference, .report = report}, actual, explanation->picture};
  pc_status status = pc_arena_guard(&asked.inquiry.arena, explain, &asked, diag);
  pc_graph_release(&asked.inquiry.graph);
  pc_arena_free(&asked.inquiry.arena);
  if (status == PC_OK)
    explanation->report = report;
  else
    json_decref(report);
  return status;
}
