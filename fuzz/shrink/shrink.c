// The search, and the test of one candidate.
#include "check/problem/program.h"
#include "fuzz/families/avoid.h"
#include "fuzz/families/problems.h"
#include "fuzz/runner/subjects.h"
#include "fuzz/shrink/shrinker.h"
#include "interp/ir/structured.h"
#include "interp/text/printer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { LARGE_ELEMENTS = 100000, FREE_ELEMENTS = 64, FREE_RESULTS = 12, SEEDS_FOR_DATA = 4 };

int pc_usual_shrink_runs(pc_subject_kind kind) {
  return kind == PC_SUBJECT_OPT ? 150 : pc_runs_whole_programs(kind) ? 40 : 3000;
}

int pc_usual_reruns(pc_subject_kind kind) {
  return kind == PC_SUBJECT_BACKEND || kind == PC_SUBJECT_CALLBACK ? 32 : 3;
}

void pc_trial_free(pc_trial *trial) {
  if (!trial)
    return;
  pc_trial_free(trial->smallest);
  pc_trial_release(trial);
  free(trial);
}

void pc_add_plain_words(pc_signature_text *signature, const char *message) {
  size_t used = strlen(signature->text);
  // Only plain words: the rest is places, types and names, which differ from case to case.
  const char *word = message, *end = strchrnul(word, '\n');
  for (size_t length; word < end; word += length + (word[length] != '\0')) {
    length = strcspn(word, " \n");
    size_t letters = 0;
    while (isalpha((unsigned char)word[letters]) || (letters && word[letters] == '-'))
      letters++;
    if (letters > 0 && letters + (word[letters] == ':') == length &&
        used + letters + 1 < sizeof signature->text)
      used += (size_t)snprintf(signature->text + used, letters + 2, " %.*s", (int)letters, word);
  }
}

pc_signature_text pc_failure_signature(pc_subject_kind kind, const pc_trial *trial) {
  pc_signature_text signature;
  const pc_pass_list *passes = &trial->passes;
  pc_failure failure = trial->verdict.failure;
  snprintf(signature.text, sizeof signature.text, "%s%s%s", pc_failure_name(failure),
           passes->count ? " after " : "",
           passes->count ? pc_pass_name(passes->items[passes->count - 1].pass) : "");
  pc_problem problem;
  size_t used = strlen(signature.text);
  // Each operator, direction and mode has a kernel of its own.
  if (trial->generated.function && pc_find_problem(trial->generated.function, &problem))
    snprintf(
        signature.text + used, sizeof signature.text - used, " in %s %s",
        pc_operators[problem.op]->name,
        pc_format_parameter(&problem, problem.op == PC_PAD ? PC_PARAM_MODE : PC_PARAM_DIRECTION)
            .text);
  if (failure == PC_INVALID_OUTPUT || (failure == PC_CRASH && kind != PC_SUBJECT_BACKEND))
    pc_add_plain_words(&signature, trial->verdict.detail.message);
  return signature;
}

pc_case_spec *pc_copy_best(pc_shrinker *shrinker) {
  shrinker->draft.passes = shrinker->best.passes;
  pc_spec_copy(&shrinker->draft.spec, &shrinker->best.spec);
  return &shrinker->draft.spec;
}

static double count_of(const pc_numbers *shape) {
  double count = 1;
  for (int d = 0; d < shape->count; d++)
    count *= (double)shape->at[d];
  return count;
}

static pc_bulk bulk_of(const pc_case_spec *spec) {
  pc_bulk bulk = {0};
  for (const pc_step *step = spec->steps; step < spec->steps + spec->count; step++) {
    double count = count_of(&step->shape);
    double lanes =
        step->family && step->family->vector_shape ? count_of(step->family->vector_shape(step)) : 1;
    bulk.all += count + lanes;
    bulk.made += step->is_vector ? lanes : step->family ? count : 0;
  }
  return bulk;
}

static pc_bulk room_after(pc_bulk best, double most) {
  return (pc_bulk){fmin(2 * best.all + FREE_ELEMENTS, most), fmax(best.made, FREE_RESULTS)};
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
  for (size_t at = 0; at < length; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + at, length - at < sizeof word ? length - at : sizeof word);
    hash = pc_mix(hash ^ word) + 1;
  }
  return hash;
}

// Many moves change nothing, or lead where another has led.
static pc_status note_case(pc_shrinker *shrinker, const pc_case *made, bool *is_new) {
  char *text;
  PC_TRY(pc_function_text(made->function, "main", &text, shrinker->diag));
  pc_pass_text passes = pc_format_passes(&shrinker->draft.passes);
  uint64_t hash = hash_bytes(hash_bytes(pc_mix(made->placement), text, strlen(text)), passes.text,
                             strlen(passes.text));
  free(text);
  for (int i = 0; i < made->inputs.count; i++) {
    const pc_view *view = &made->inputs.items[i].view;
    hash = hash_bytes(hash, view->shape, (size_t)view->rank * sizeof *view->shape);
    hash = hash_bytes(hash, view->data, (size_t)pc_view_count(view) * pc_dtype_size(view->dtype));
  }
  size_t slot = hash % PC_REMEMBERED_CASES;
  while (shrinker->hashes[slot] && shrinker->hashes[slot] != hash)
    slot = (slot + 1) % PC_REMEMBERED_CASES;
  *is_new = !shrinker->hashes[slot];
  if (*is_new && shrinker->remembered++ < PC_REMEMBERED_CASES / 2)
    shrinker->hashes[slot] = hash;
  return PC_OK;
}

static bool has_passed(const pc_trial *trial) {
  return trial->outcome == PC_JUDGED && !trial->verdict.failure;
}

// padcheck's own passes give the same result every time.
static pc_status test_draft(pc_shrinker *shrinker, pc_trial *trial) {
  const pc_pass_list *passes = &shrinker->draft.passes;
  for (int tries = 1;; tries++) {
    PC_TRY(pc_trial_test(trial, shrinker->shrink->subject, passes, shrinker->diag));
    if (tries >= shrinker->tries || passes->count || !has_passed(trial))
      return PC_OK;
    free(trial->subject_text);
    trial->subject_text = NULL;
  }
}

// A draft that is no valid program is simply no failure.
static pc_status run_draft(pc_shrinker *shrinker, pc_trial *trial) {
  pc_diag ignored;
  bool is_new, is_avoided;
  if (pc_case_from_spec(&shrinker->draft.spec, &trial->generated, &ignored) != PC_OK ||
      pc_has_avoided(&trial->generated, shrinker->shrink->avoided, &is_avoided, &ignored) !=
          PC_OK ||
      is_avoided)
    return PC_OK;
  PC_TRY(note_case(shrinker, &trial->generated, &is_new));
  trial->explains = true;
  if (!is_new || pc_run_reference(trial->generated.function, &trial->generated.inputs,
                                  &trial->reference, &ignored) != PC_OK)
    return PC_OK;
  shrinker->runs++;
  pc_status status = test_draft(shrinker, trial);
  if (status != PC_OK)
    trial->verdict.failure = PC_NO_FAILURE;
  return status == PC_UNSUPPORTED ? PC_OK : status;
}

static bool is_over(const pc_shrinker *shrinker) {
  const pc_shrink *shrink = shrinker->shrink;
  return shrinker->status != PC_OK ||
         (shrinker->trial && (shrinker->runs > shrink->most_runs ||
                              (shrink->should_stop && shrink->should_stop(shrink->context))));
}

static bool fails_after_interlude(pc_shrinker *shrinker, const pc_trial *trial) {
  const pc_reference *cases[] = {shrinker->interlude, &trial->reference};
  pc_verdict verdict = {0};
  for (int i = 0; i < PC_COUNT_OF(cases) && shrinker->status == PC_OK; i++) {
    pc_status status =
        pc_judge(cases[i], shrinker->shrink->subject, NULL, &verdict, shrinker->diag);
    shrinker->status = status == PC_UNSUPPORTED || status == PC_LIMIT ? PC_OK : status;
  }
  return shrinker->status == PC_OK && verdict.failure;
}

static bool try_once(pc_shrinker *shrinker) {
  const pc_shrink *shrink = shrinker->shrink;
  pc_trial *trial = calloc(1, sizeof *trial);
  shrinker->status = trial ? run_draft(shrinker, trial) : PC_OUT_OF_MEMORY(shrinker->diag);
  if (!trial || !trial->verdict.failure ||
      strcmp(pc_failure_signature(shrink->subject->kind, trial).text, shrinker->signature.text) !=
          0 ||
      pc_loses_cause(shrinker, trial) ||
      (shrink->rejects && shrink->rejects(shrink->rejects_context, trial)) ||
      (shrinker->interlude && !fails_after_interlude(shrinker, trial))) {
    pc_trial_free(trial);
    return false;
  }
  pc_weigh_causes(shrinker, trial);
  shrinker->room = room_after(bulk_of(&shrinker->draft.spec), shrinker->room.all);
  pc_retire_best(shrinker, trial);
  shrinker->trial = trial;
  shrinker->best.passes = trial->passes;
  pc_spec_copy(&shrinker->best.spec, &shrinker->draft.spec);
  shrinker->gains++;
  return true;
}

bool pc_try_candidate(pc_shrinker *shrinker) {
  pc_case_spec *spec = &shrinker->draft.spec;
  if (is_over(shrinker) || !pc_infer_shapes(spec))
    return false;
  pc_bulk bulk = bulk_of(spec);
  if (bulk.all > shrinker->room.all || bulk.made > shrinker->room.made)
    return false;
  if (try_once(shrinker))
    return true;
  // Other data is no gain by itself: it is only for a draft that is smaller.
  for (int i = 1; i < shrinker->data_tries && !is_over(shrinker) &&
                  bulk.all < bulk_of(&shrinker->best.spec).all;
       i++) {
    spec->filler.random.state = pc_mix(spec->filler.random.state + 1);
    if (try_once(shrinker))
      return true;
  }
  return false;
}

static bool try_data(pc_shrinker *shrinker, pc_fill_style style, int magnitude, int edge_percent) {
  pc_case_spec *spec = pc_copy_best(shrinker);
  spec->filler.style = style;
  spec->filler.magnitude = magnitude;
  spec->edge_percent = edge_percent;
  return pc_try_candidate(shrinker);
}

static void choose_data_for_sums(pc_shrinker *shrinker) {
  for (int magnitude = 3; magnitude < 128; magnitude = magnitude * 4 + 3)
    if (try_data(shrinker, PC_FILL_SMALL, magnitude, 0))
      return;
  for (pc_fill_style style = PC_FILL_NEGATIVE; style <= PC_FILL_SPECIAL; style++) {
    for (int turn = 0; turn < 3 && !shrinker->trial; turn++) {
      shrinker->best.spec.turn = turn;
      try_data(shrinker, style, 3, 0);
    }
  }
  shrinker->data_tries = SEEDS_FOR_DATA;
}

// Only an operator's own styles have one right result.
static void choose_data_for_problem(pc_shrinker *shrinker, const pc_operator_table *table) {
  shrinker->data_tries = SEEDS_FOR_DATA;
  if (try_data(shrinker, *table->styles, 3, 0))
    return;
  for (int i = 0; i < 3 * table->style_count && !shrinker->trial; i++) {
    shrinker->best.spec.turn = i % 3;
    try_data(shrinker, table->styles[i / 3], 127, 0);
  }
}

// The plainest data that shows the failure. A lifted spec has none yet.
static void choose_data(pc_shrinker *shrinker, const pc_function *function) {
  const pc_case_spec *best = &shrinker->best.spec;
  if (pc_problem_in(best)) {
    choose_data_for_problem(shrinker, pc_operators[pc_problem_in(best)->problem.op]);
    return;
  }
  bool sums = false;
  PC_FOR_EACH_OP (op, function->body)
    sums |= op->structured && op->structured->is_multiply_add;
  if (sums) {
    choose_data_for_sums(shrinker);
    return;
  }
  if ((shrinker->trial && best->filler.style == PC_FILL_COUNTING && !best->edge_percent) ||
      try_data(shrinker, PC_FILL_COUNTING, 0, 0))
    return;
  if (!try_data(shrinker, PC_FILL_ANY_BITS, 0, 100) && !shrinker->trial)
    try_data(shrinker, PC_FILL_ANY_BITS, 0, 0);
  shrinker->data_tries = SEEDS_FOR_DATA;
}

// What gains most for a run comes first, since a slow subject gets few.
static void search(pc_shrinker *shrinker) {
  static void (*const moves[])(pc_shrinker *) = {
      pc_shrink_steps, pc_flatten_numbers, pc_shrink_options, pc_shrink_dims, pc_shrink_numbers};
  for (int before = -1; before != shrinker->gains && !is_over(shrinker);) {
    before = shrinker->gains;
    for (int i = 0; i < PC_COUNT_OF(moves); i++)
      moves[i](shrinker);
    if (before == shrinker->gains)
      pc_shrink_numbers_together(shrinker);
  }
}

// One run of a large case can cost more than the whole search, so small forms of it come first.
static void try_small_forms(pc_shrinker *shrinker, const pc_function *function) {
  static const int64_t caps[] = {6, 18};
  if (bulk_of(&shrinker->best.spec).all < LARGE_ELEMENTS)
    return;
  pc_candidate whole = shrinker->best;
  for (int i = 0; i < PC_COUNT_OF(caps) && !shrinker->trial; i++) {
    pc_cap_sizes(shrinker, caps[i]);
    choose_data(shrinker, function);
    if (!shrinker->trial)
      shrinker->best = whole;
  }
}

// Whether the best fails in only some runs. Each run of a hang would take the whole time limit.
static bool is_intermittent(pc_shrinker *shrinker) {
  const pc_shrink *shrink = shrinker->shrink;
  pc_trial *trial = shrinker->trial;
  if (trial->passes.count || trial->verdict.failure == PC_HANG)
    return false;
  while (trial->reruns < pc_usual_reruns(shrink->subject->kind) && shrinker->status == PC_OK &&
         !(shrink->should_stop && shrink->should_stop(shrink->context))) {
    pc_verdict verdict;
    pc_status status = pc_judge(&trial->reference, shrink->subject, NULL, &verdict, shrinker->diag);
    // A verdict may rest on the explanation, which is not made here.
    if (status == PC_UNSUPPORTED || status == PC_LIMIT)
      break;
    shrinker->status = status;
    trial->reruns += status == PC_OK;
    trial->failed_reruns += status == PC_OK && verdict.failure;
  }
  return trial->failed_reruns < trial->reruns;
}

// A draft of a failure that comes and goes gets enough runs that it is seldom turned down by
// chance.
static void search_again(pc_shrinker *shrinker) {
  const pc_trial *trial = shrinker->trial;
  shrinker->tries =
      (int)pc_min((int64_t)6 * trial->reruns / pc_max(trial->failed_reruns, 1), trial->reruns);
  shrinker->remembered = 0;
  memset(shrinker->hashes, 0, sizeof shrinker->hashes);
  search(shrinker);
  is_intermittent(shrinker);
}

// A case that is too small to name its cause gives way to the smallest that does.
static void show_cause(pc_shrinker *shrinker) {
  shrinker->room = (pc_bulk){INFINITY, INFINITY};
  if (!pc_find_larger_form(shrinker))
    return;
  shrinker->room = room_after(bulk_of(&shrinker->best.spec), INFINITY);
  search(shrinker);
  shrinker->trial->smallest = shrinker->smallest;
}

static pc_status start(pc_shrinker *shrinker, const pc_trial *failed) {
  const pc_case *original = &failed->generated;
  shrinker->signature = pc_failure_signature(shrinker->shrink->subject->kind, failed);
  shrinker->best.passes = failed->passes;
  if (original->spec) {
    pc_spec_copy(&shrinker->best.spec, original->spec);
    pc_copy_best(shrinker);
    shrinker->tries = pc_usual_reruns(shrinker->shrink->subject->kind);
    if (!pc_try_candidate(shrinker) || shrinker->shrink->most_runs == 0)
      return shrinker->status;
    shrinker->tries = 1;
  } else {
    PC_TRY(
        pc_spec_lift(original->function, &original->inputs, &shrinker->best.spec, shrinker->diag));
    shrinker->best.spec.placement = original->placement;
    shrinker->best.spec.math = shrinker->shrink->subject->math;
    shrinker->best.spec.passes_vectors_as_tensors =
        pc_runs_whole_programs(shrinker->shrink->subject->kind) ||
        shrinker->shrink->subject->kind == PC_SUBJECT_CALLBACK;
    if (shrinker->shrink->most_runs > 0)
      try_small_forms(shrinker, original->function);
  }
  choose_data(shrinker, original->function);
  if (shrinker->trial)
    search(shrinker);
  if (shrinker->trial && shrinker->shrink->most_runs > 0 && is_intermittent(shrinker))
    search_again(shrinker);
  else if (shrinker->trial && shrinker->shrink->most_runs > 0)
    show_cause(shrinker);
  return shrinker->status;
}

static pc_status shrink_once(const pc_shrink *shrink, const pc_trial *failed,
                             const pc_reference *interlude, pc_trial **smallest, pc_diag *diag) {
  *smallest = NULL;
  pc_shrinker *shrinker = calloc(1, sizeof *shrinker);
  if (!shrinker)
    return PC_OUT_OF_MEMORY(diag);
  shrinker->shrink = shrink;
  shrinker->diag = diag;
  shrinker->interlude = interlude;
  shrinker->room = (pc_bulk){INFINITY, INFINITY};
  pc_status status = start(shrinker, failed);
  *smallest = shrinker->trial;
  pc_trial_free(shrinker->named);
  free(shrinker);
  return status;
}

pc_status pc_shrink_trial(const pc_shrink *shrink, const pc_trial *failed, pc_trial **smallest,
                          pc_diag *diag) {
  PC_TRY(shrink_once(shrink, failed, NULL, smallest, diag));
  if (!*smallest || !(*smallest)->reruns || (*smallest)->failed_reruns || !failed->generated.spec)
    return PC_OK;
  // It never failed again, so it may have failed only of what an earlier draft left in the subject.
  pc_trial *steadier;
  pc_status status = shrink_once(shrink, failed, &failed->reference, &steadier, diag);
  if (steadier) {
    pc_trial_free(*smallest);
    *smallest = steadier;
  }
  return status;
}
