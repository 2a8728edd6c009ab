// Generated programs on kernels with planted faults: the right cause is named, and no other.
#include "check/diff/examine.h"
#include "check/explain/graph.h"
#include "tests/explain/planted.h"
#include "tests/support/programs.h"

SUITE(causes);

// Every fault meets the first cases. One whose cause few cases can single out meets more.
enum { CASES = 400, MOST_CASES = 20000 };

static const struct {
  const char *name, *cause;
  int kernels;
} faults[] = {
#define FAULT(name, kernels, cause) {#name, cause, kernels},
    PLANTED_FAULTS(FAULT)
#undef FAULT
};

typedef struct score {
  int failures, named, placed;
} score;

static void run_case(const pc_reference *reference, pc_explanation *explanation, plant *state,
                     score *total) {
  pc_backend backend = planted_backend(state);
  pc_verdict verdict;
  pc_subject subject = pc_backend_subject(&backend, NULL);
  CHECK_OK(pc_examine(reference, &subject, explanation, NULL, &verdict, &diag));
  if (verdict.failure != PC_WRONG_VALUE)
    return;
  const pc_causes *causes = &explanation->causes;
  const char *right = faults[state->fault].cause,
             *named = causes->is_named ? causes->candidates->id : NULL;
  CHECK_THAT(!named || strcmp(named, right) == 0, "%s is called %s in\n%s",
             faults[state->fault].name, named,
             program_text(reference->function->program, PC_CUSTOM_SYNTAX));
  total->failures++;
  total->named += named != NULL;
  total->placed += json_array_size(json_object_get(explanation->report, "pattern")) > 0;
}

static bool is_unnamed(int planted, int kernel, const score *scores) {
  return faults[planted].kernels & kernel && *faults[planted].cause && scores[planted].named == 0;
}

static void run_kernel(int kernel, pc_family family) {
  score scores[FAULT_COUNT] = {0};
  bool has_unnamed = true;
  for (int index = 0; index < (has_unnamed ? MOST_CASES : CASES); index++) {
    pc_case generated = generate_case(6, index, 1U << family, PC_FOR_PASSES);
    pc_explanation explanation = {.node_classes = pc_family_nodes};
    pc_reference reference = {0};
    CHECK_OK(pc_run_reference(generated.function, &generated.inputs, &reference, &diag));
    has_unnamed = false;
    for (int i = 0; i < FAULT_COUNT; i++) {
      if (index < CASES ? faults[i].kernels & kernel : is_unnamed(i, kernel, scores))
        run_case(&reference, &explanation, &(plant){(fault)i, kernel}, &scores[i]);
      has_unnamed |= is_unnamed(i, kernel, scores);
    }
    json_decref(explanation.report);
    pc_reference_release(&reference);
    pc_case_release(&generated);
  }
  int named = 0;
  for (int i = 0; i < FAULT_COUNT; i++) {
    const score *total = &scores[i];
    if (!(faults[i].kernels & kernel))
      continue;
    CHECK_THAT(total->failures > 0 && 10 * total->placed >= 9 * total->failures,
               "%s: %d failures, %d with a pattern", faults[i].name, total->failures,
               total->placed);
    CHECK_THAT(!is_unnamed(i, kernel, scores), "%s is never called %s in %d failures",
               faults[i].name, faults[i].cause, total->failures);
    named += total->named;
  }
  CHECK_THAT(named >= CASES / 5, "only %d causes were named", named);
}

Test(causes, of_im2col) { run_kernel(IM2COL, PC_FAMILY_IM2COL); }
Test(causes, of_pad) { run_kernel(PAD, PC_FAMILY_PAD); }
Test(causes, of_reads) { run_kernel(READ, PC_FAMILY_TRANSFER); }
Test(causes, of_writes) { run_kernel(WRITE, PC_FAMILY_TRANSFER); }
Test(causes, of_convolutions) { run_kernel(CONV, PC_FAMILY_CONV); }

typedef struct building {
  const pc_case *generated;
  pc_arena arena;
  pc_graph graph;
} building;

static void build(void *context) {
  building *job = context;
  job->graph = (pc_graph){&job->arena, .classes = pc_family_nodes};
  pc_graph_build(&job->graph, job->generated->function, &job->generated->inputs);
}

// Everything else rests on this.
Test(causes, the_unmutated_graph_gives_what_the_interpreter_does) {
  int followed = 0;
  for (int index = 0; index < CASES; index++) {
    pc_case generated = generate_case(7, index, PC_ALL_FAMILIES, PC_FOR_PASSES);
    pc_tensors outputs = run_function(generated.function, NULL, &generated.inputs, NULL);
    building job = {.generated = &generated};
    CHECK_OK(pc_arena_guard(&job.arena, build, &job, &diag));
    for (int i = 0; i < outputs.count; i++) {
      const pc_node *root = job.graph.roots[i];
      int64_t at = 0;
      if (!root)
        continue;
      followed++;
      CHECK(pc_view_same_shape(&root->type, &outputs.items[i].view));
      PC_FOR_EACH_POSITION (position, &root->type)
        check_same_element(pc_predict(root, position).value, pc_tensor_get(&outputs.items[i], at++),
                           position, root->type.rank);
    }
    pc_graph_release(&job.graph);
    pc_arena_free(&job.arena);
    pc_tensors_release(&outputs);
    pc_case_release(&generated);
  }
  CHECK(followed >= CASES);
}
