#include "fuzz/runner/subjects.h"

#include "check/compile/compiler.h"
#include "check/diff/exec.h"
#include "check/diff/opt.h"
#include "check/problem/program.h"
#include "fuzz/runner/backend_thread.h"
#include "fuzz/runner/decoy.h"
#include "fuzz/runner/isolate.h"
#include "fuzz/runner/learn.h"
#include "fuzz/runner/placement.h"
#include "fuzz/runner/solve.h"
#include "gpu/runtime/plugin.h"

#include <stdlib.h>

static pc_status run_kernels(const pc_subject *self, const pc_request *request,
                             pc_response *response, pc_diag *diag) {
  pc_placement placement;
  pc_decoy decoy;
  const pc_backend *backend = pc_place(&placement, pc_add_decoys(&decoy, self), request->placement);
  pc_problem problem;
  if (backend->solve && (!self->state || self->state == request->function) &&
      pc_find_problem(request->function, &problem))
    return pc_solve_problem(backend, &problem, request, response, diag);
  return pc_run_in_place_of(self->state, backend, request, response, diag);
}

pc_subject pc_backend_subject(const pc_backend *backend, const pc_function *function) {
  if (!backend)
    return pc_function_subject(function);
  return (pc_subject){backend->name, (void *)function, run_kernels, .kind = PC_SUBJECT_BACKEND,
                      .backend = backend, .math = backend->math,
                      .second_run = pc_second_run_of(backend),
                      // They would spoil the count of a simulator's traffic.
                      .gets_decoys = !backend->traffic};
}

static void close_backend(pc_subject *self) {
  pc_backend_close((pc_backend *)self->backend);
  free((void *)self->backend);
}

static pc_status open_backend(const pc_subject_options *options, const atomic_bool *abandon,
                              pc_subject *subject, pc_diag *diag) {
  pc_backend *backend = calloc(1, sizeof *backend);
  if (!backend)
    return PC_OUT_OF_MEMORY(diag);
  pc_isolation isolation = {options->host, options->seconds, abandon, true, options->host_command};
  pc_status status = options->thread
                         ? pc_connect_to_backend_thread(options->thread, abandon, backend, diag)
                         : pc_open_isolated(options->name, &isolation, backend, diag);
  if (status != PC_OK) {
    free(backend);
    return status;
  }
  *subject = pc_backend_subject(backend, NULL);
  subject->close = close_backend;
  subject->math |= options->math;
  // padcheck's own passes go with its own kernels.
  subject->tries_rewrites =
      !options->skips_rewrites && !options->host_command && !gpu_names_plugin(options->name);
  return PC_OK;
}

static void close_command(pc_subject *self) { free(self->state); }

pc_status pc_check_subject_options(const pc_subject_options *options, pc_diag *diag) {
  pc_subject_kind kind = options->kind;
  if (kind < PC_SUBJECT_BACKEND || kind > PC_SUBJECT_COMPILE || !options->name ||
      !(options->seconds > 0))
    return PC_FAIL(diag, PC_INVALID, "name a backend or a command, and a time limit above 0");
  if (kind == PC_SUBJECT_BACKEND && gpu_names_plugin(options->name) && !options->host &&
      !options->host_command)
    return PC_FAIL(diag, PC_INVALID, "a plugin needs the path of the padcheck program to run in");
  return PC_OK;
}

pc_status pc_open_subject(const pc_subject_options *options, const atomic_bool *abandon,
                          pc_subject *subject, pc_diag *diag) {
  *subject = (pc_subject){0};
  if (options->kind == PC_SUBJECT_BACKEND)
    return open_backend(options, abandon, subject, diag);
  if (options->kind == PC_SUBJECT_COMPILE) {
    PC_TRY(
        pc_open_compiler(&(pc_command){options->name, options->seconds, abandon}, subject, diag));
    subject->math = options->math;
    return PC_OK;
  }
  pc_command *command = malloc(sizeof *command);
  if (!command)
    return PC_OUT_OF_MEMORY(diag);
  *command = (pc_command){options->name, options->seconds, abandon};
  *subject = options->kind == PC_SUBJECT_OPT ? pc_opt_subject(command) : pc_exec_subject(command);
  subject->state = command;
  subject->close = close_command;
  subject->math = options->math;
  return PC_OK;
}

pc_status pc_suit_recipe(const pc_subject *subject, pc_recipe *recipe, pc_diag *diag) {
  if (subject->backend)
    PC_TRY(pc_require_space(subject->backend, diag));
  recipe->math = subject->math;
  recipe->favours_matrix_units = subject->kind == PC_SUBJECT_COMPILE;
  recipe->audience = subject->backend                  ? PC_FOR_KERNELS
                     : subject->kind == PC_SUBJECT_OPT ? PC_FOR_PASSES
                                                       : PC_FOR_RUNTIMES;
  PC_TRY(pc_fit_recipe(recipe, subject->backend, diag));
  if (subject->backend && recipe->space && !(recipe->learning = pc_new_learning()))
    return PC_OUT_OF_MEMORY(diag);
  return PC_OK;
}

void pc_release_recipe(pc_recipe *recipe) {
  pc_free_learning(recipe->learning);
  free(recipe->space);
  recipe->learning = NULL;
  recipe->space = NULL;
}
