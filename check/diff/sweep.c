#include "check/diff/sweep.h"

#include "check/diff/case_folder.h"
#include "check/diff/examine.h"
#include "check/diff/sweep_gaps.h"
#include "check/diff/sweep_reach.h"
#include "check/inputs/fill_kinds.h"
#include "check/inputs/search/search.h"

#include <ctype.h>
#include <inttypes.h>

enum { MORE_RUNS_FOR_INTERPRETER = 5 };

typedef struct sweeper {
  const pc_sweep *sweep;
  const pc_subject *subject; // Null for pc_sweep_cases().
  pc_case_visitor *visit;
  void *context;
  pc_sweep_result *result;
  pc_model model;
  pc_data_kinds kinds;
  bool fills_data;     // Some input is not given whole.
  bool counts_masked;  // Whether a run that moves no element is evidence.
  int64_t masked;      // The elements of such runs.
  pc_status set_aside; // Why the last set of inputs was left out,
  pc_diag reason;      // in words.
  bool has_suspect;    // A run had values that are neither right nor wrong.
  pc_verdict suspect;
  pc_diag suspicion;
  pc_tolerance_width width;
} sweeper;

// Makes the data smaller for as long as a sum rounds.
static pc_status run_reference(sweeper *state, const pc_attempt *attempt, pc_reference *reference,
                               pc_diag *diag) {
  pc_tensors *inputs = &state->result->inputs;
  uint64_t seed = state->sweep->seed;
  pc_filler filler = attempt->step ? pc_filler_of_step(&state->kinds, attempt->step, seed)
                                   : pc_filler_of_kind(&state->kinds, attempt->data, seed);
  for (;;) {
    pc_tensors_release(inputs);
    pc_reference_release(reference);
    filler.counted = 0;
    PC_TRY(pc_make_inputs(attempt, &filler, inputs, diag));
    PC_TRY(pc_run_reference(state->sweep->reference, inputs, reference, diag));
    if (!reference->report.inexact_sums || !state->fills_data || !pc_soften_filler(&filler))
      return PC_OK;
  }
}

// The elements of memref arguments that the reference leaves as they were.
static int64_t count_untouched(const pc_reference *reference) {
  const pc_function *function = reference->function;
  int64_t count = 0;
  for (int i = 0, output = function->result_types.count; output < function->outputs.count; i++) {
    if (function->body->arguments.items[i] != function->outputs.items[output])
      continue;
    const pc_tensor *after = &reference->outputs.items[output++],
                    *before = &reference->inputs->items[i];
    int64_t elements = pc_tensor_count(after);
    size_t size = pc_dtype_size(after->view.dtype);
    if (!pc_view_is_dense(&before->view) || pc_tensor_count(before) != elements || elements == 0)
      continue;
    bool is_defined = !pc_tensor_may_be_undefined(after);
    if (is_defined && !memcmp(after->view.data, before->view.data, (size_t)elements * size)) {
      count += elements;
      continue;
    }
    for (int64_t k = 0; k < elements; k++)
      count += (is_defined || !pc_tensor_get(after, k).is_undefined) &&
               pc_load_bits(after->view.data, size, k) == pc_load_bits(before->view.data, size, k);
  }
  return count;
}

static pc_status judge(sweeper *state, const pc_attempt *attempt, bool moves,
                       pc_reference *reference, pc_attempt_result *outcome, pc_diag *diag) {
  pc_sweep_result *result = state->result;
  pc_status status = run_reference(state, attempt, reference, diag);
  // A limit that only some choices meet is no reason to stop.
  if (status == PC_UNDEFINED || (status == PC_LIMIT && result->runs > 0 && attempt->is_optional)) {
    result->dropped += status == PC_UNDEFINED;
    state->set_aside = status;
    state->reason = *diag;
    return PC_OK;
  }
  PC_TRY(status);
  int64_t untouched = count_untouched(reference);
  moves |= state->counts_masked;
  result->verdict = (pc_verdict){0};
  if (state->subject || (moves && pc_tensors_count(&reference->outputs) > untouched))
    status = state->visit(state->context, reference, result, diag);
  // Other data may show for certain what this leaves in doubt.
  if (status == PC_UNSUPPORTED && result->verdict.suspect > 0) {
    if (!state->has_suspect) {
      state->suspect = result->verdict;
      state->suspicion = *diag;
    }
    state->has_suspect = true;
    return PC_OK;
  }
  PC_TRY(status);
  if (!result->verdict.failure && state->model.request.other)
    PC_TRY(pc_judge_gaps(reference, state->model.request.other, &result->verdict, diag));
  int64_t telling = pc_max(result->verdict.elements - untouched, 0);
  result->runs++;
  result->elements += result->verdict.elements;
  result->within_bound += result->verdict.within_bound;
  result->unjudged += result->verdict.unjudged;
  *(moves ? &result->telling : &state->masked) += telling;
  pc_widen(&state->width, result->verdict.width);
  *outcome =
      (pc_attempt_result){true, moves && telling > 0, result->verdict.failure, &result->inputs};
  return PC_OK;
}

static pc_status run_attempt(void *context, const pc_attempt *attempt, bool moves,
                             pc_attempt_result *outcome, pc_diag *diag) {
  sweeper *state = context;
  pc_reference reference = {.placement = state->sweep->placement,
                            .is_probe = attempt->data % state->kinds.count != 0 ||
                                        attempt->planting || attempt->step};
  pc_status status = judge(state, attempt, moves, &reference, outcome, diag);
  pc_reference_release(&reference);
  return status;
}

static pc_status require_evidence(sweeper *state, pc_diag *diag) {
  pc_sweep_result *result = state->result;
  const char *name = state->sweep->reference->name;
  const char *tried = result->runs > 1 ? " on any input tried" : "";
  if (state->has_suspect) {
    result->verdict = state->suspect;
    *diag = state->suspicion;
    return PC_UNSUPPORTED;
  }
  if (result->runs == 0) {
    *diag = state->reason;
    if (result->dropped > 1)
      pc_diag_prefix(diag, "on all %" PRId64 " inputs tried", result->dropped);
    return state->set_aside;
  }
  result->verdict.width = state->width;
  if (result->elements == 0 && (state->subject || state->masked == 0))
    return PC_FAIL(diag, PC_INVALID,
                   "nothing was compared: no output of @%s has a defined element%s%s", name,
                   state->subject ? "" : " that is new", tried);
  result->lacks_evidence = result->telling == 0;
  if (result->lacks_evidence)
    return PC_FAIL(diag, PC_UNSUPPORTED, "nothing telling was compared: @%s %s%s", name,
                   state->masked ? "has no active lane and moves no element"
                                 : "changes no element of its arguments, and returns none",
                   tried);
  pc_status status = state->subject ? pc_require_code_run(&result->reach, diag) : PC_OK;
  result->lacks_evidence = status != PC_OK;
  return status;
}

// A function that moves nothing whatever its inputs may be is judged by what it gives.
static bool is_unrestricted(const sweeper *state) {
  const pc_sweep *sweep = state->sweep;
  for (int i = 0; i < sweep->given->count; i++) {
    const pc_tensor *given = &sweep->given->items[i];
    const pc_type *type = sweep->reference->body->arguments.items[i]->type;
    if ((given->storage && !pc_dtype_is_float(type->dtype)) ||
        pc_count_dynamic(given->view.shape, given->view.rank) !=
            pc_count_dynamic(type->shape, type->rank))
      return false;
  }
  return !state->model.has_assumptions;
}

static bool can_move(const pc_model *model) {
  for (int i = 0; i < model->move_count; i++)
    if (model->moves[i].term->depends & PC_ON_INPUTS && !pc_never_holds(model->moves[i].term))
      return true;
  return false;
}

static uint64_t hash_of(const pc_tensors *inputs) {
  uint64_t hash = 0;
  PC_FOR_EACH (input, inputs->items, inputs->count) {
    hash = pc_mix(hash + input->view.dtype + 1);
    for (int d = 0; d < input->view.rank; d++)
      hash = pc_mix(hash + (uint64_t)input->view.shape[d] + 1);
    PC_FOR_EACH_POSITION (position, &input->view)
      hash = pc_mix(hash + pc_view_load(&input->view, position) + 1);
  }
  return hash;
}

static pc_status keep_failure(const sweeper *state, pc_diag *diag) {
  const pc_sweep *sweep = state->sweep;
  pc_sweep_result *result = state->result;
  PC_TRY(pc_describe_layouts(&state->model, &result->inputs, &result->layouts, diag));
  if (!sweep->out)
    return PC_OK;
  // Namesakes, chunks and stages share the folder, and none may replace another's files.
  pc_path stem = pc_path_format("%.100s-%016" PRIx64 "-input", sweep->reference->name,
                                hash_of(&result->inputs));
  for (char *c = stem.text; *c; c++)
    if (!isalnum((unsigned char)*c) && *c != '-')
      *c = '_';
  PC_TRY(pc_make_folders(sweep->out, diag));
  PC_TRY(pc_write_tensors(sweep->out, stem.text, &result->inputs, diag));
  result->saved = pc_path_format("%s/%s", sweep->out, stem.text);
  return PC_OK;
}

static pc_status search_and_judge(sweeper *state, pc_diag *diag) {
  const pc_sweep *sweep = state->sweep;
  const pc_subject *subject = state->subject;
  pc_sweep_result *result = state->result;
  bool is_interpreted = subject && subject->kind == PC_SUBJECT_BACKEND;
  pc_model_request request = {sweep->reference,
                              is_interpreted ? subject->state : NULL,
                              sweep->given,
                              sweep->assumptions,
                              sweep->assumption_count,
                              .written = sweep->written ? sweep->written : sweep->reference,
                              .varies_layouts = is_interpreted};
  PC_TRY(pc_build_model(&request, &state->model, diag));
  pc_plan_data(sweep->reference, subject ? subject->math : 0, &state->kinds);
  for (int i = 0; i < sweep->given->count; i++)
    state->fills_data |= !sweep->given->items[i].storage && !state->model.arguments[i].value;
  state->counts_masked = is_unrestricted(state) && !can_move(&state->model);
  bool is_black_box = !is_interpreted || subject->backend;
  pc_input_search search = {&state->model,
                            sweep->seed,
                            .data_kinds = state->fills_data ? state->kinds.count : 0,
                            .data_steps = state->fills_data ? state->kinds.steps : 0,
                            .most_runs =
                                sweep->most_runs * (is_black_box ? 1 : MORE_RUNS_FOR_INTERPRETER),
                            .cycles_data = !subject,
                            .is_black_box = is_black_box,
                            .pool = sweep->pool,
                            .run = run_attempt,
                            .context = state};
  PC_TRY(pc_search_inputs(&search, diag));
  if (result->verdict.failure)
    return keep_failure(state, diag);
  PC_TRY(pc_sum_up_reach(&state->model, &result->reach, diag));
  return require_evidence(state, diag);
}

void pc_sweep_result_release(pc_sweep_result *result) {
  pc_tensors_release(&result->inputs);
  json_decref(result->explanation.report);
  json_decref(result->reach.missed);
  json_decref(result->layouts);
  result->explanation.report = result->reach.missed = result->layouts = NULL;
}

static pc_status run_sweep(sweeper *state, pc_diag *diag) {
  const pc_sweep *sweep = state->sweep;
  *state->result =
      (pc_sweep_result){.explanation = {sweep->node_classes, .picture = sweep->picture}};
  pc_begin_reusing_storage();
  pc_status status = search_and_judge(state, diag);
  pc_end_reusing_storage();
  pc_model_release(&state->model);
  return status;
}

pc_status pc_sweep_cases(const pc_sweep *sweep, pc_case_visitor *visit, void *context,
                         pc_sweep_result *result, pc_diag *diag) {
  return run_sweep(&(sweeper){sweep, NULL, visit, context, .result = result}, diag);
}

static pc_status examine(void *subject, const pc_reference *reference, pc_sweep_result *result,
                         pc_diag *diag) {
  // An earlier run may have been explained for being suspect.
  json_decref(result->explanation.report);
  result->explanation.report = NULL;
  PC_TRY(pc_examine(reference, subject, &result->explanation, NULL, &result->verdict, diag));
  pc_add_run_report(&result->use, &result->verdict.report);
  return PC_OK;
}

pc_status pc_sweep_subject(const pc_sweep *sweep, const pc_subject *subject,
                           pc_sweep_result *result, pc_diag *diag) {
  PC_TRY(run_sweep(&(sweeper){sweep, subject, examine, (void *)subject, .result = result}, diag));
  return result->verdict.failure ? PC_OK
                                 : pc_require_backend_use(subject->backend, &result->use, diag);
}
