// Cases from a user's MLIR and driver lines. Sources are named without their folder, so that a set
// does not depend on where it was made.
#include "check/diff/case_folder.h"
#include "check/diff/sweep.h"
#include "check/problem/conv/driver_line.h"
#include "check/support/checksum.h"
#include "golden/writer.h"
#include "interp/base/file.h"

#include <stdlib.h>

enum {
  MAX_FILE_BYTES = 1 << 28,
  CASES_FOR_OPEN_SIZES = 8,
  SPARE_RUNS = 100,
  LARGE_ELEMENTS = 1 << 18
};

typedef struct source_file {
  pc_set_writer *writer;
  const char *path, *name; // "a/b.mlir" and "b.mlir"
  pc_path stem;            // "b"
  pc_span text;
  json_t *seen; // For the checksum of each convolution so far, its source.
} source_file;

typedef struct collector {
  pc_set_writer *writer;
  const pc_golden_draft *draft;
  const pc_function *written; // As the user wrote it, with its names and comments; or null.
  int64_t wanted, stored;
} collector;

// Ends the sweep with an error once there are enough.
static pc_status collect(void *context, const pc_reference *reference, pc_sweep_result *result,
                         pc_diag *diag) {
  collector *cases = context;
  result->verdict.elements = pc_count_defined(&reference->outputs);
  if (result->verdict.elements == 0)
    return PC_OK;
  PC_TRY(pc_store_case(cases->writer, cases->draft, reference, diag));
  return ++cases->stored < cases->wanted ? PC_OK
                                         : PC_FAIL(diag, PC_LIMIT, "there are enough cases");
}

static pc_status sweep_inputs(const pc_function *function, const pc_given_inputs *given,
                              collector *cases, pc_diag *diag) {
  const pc_golden_request *request = cases->writer->request;
  pc_data_kinds kinds;
  pc_plan_data(function, 0, &kinds);
  if (cases->wanted == 0)
    cases->wanted = pc_max(kinds.count, pc_count_open_choices(given) ? CASES_FOR_OPEN_SIZES : 1);
  pc_sweep sweep = {.reference = function,
                    .given = given,
                    .seed = request->seed,
                    .assumptions = request->assumptions,
                    .assumption_count = request->assumption_count,
                    .written = cases->written,
                    .most_runs = (int)cases->wanted + SPARE_RUNS};
  pc_sweep_result result;
  pc_status status = pc_sweep_cases(&sweep, collect, cases, &result, diag);
  pc_sweep_result_release(&result);
  return cases->stored == cases->wanted ? PC_OK : status;
}

// The results come from the very text that is stored. With `wanted` 0, there is a case for each
// kind of data.
static pc_status add_cases(pc_set_writer *writer, const pc_golden_draft *draft,
                           const pc_function *written, int64_t wanted, pc_diag *diag) {
  const pc_golden_request *request = writer->request;
  pc_program *program;
  const pc_function *function;
  pc_given_inputs given = {0};
  PC_TRY(pc_check_not_abandoned(writer, diag));
  PC_TRY(pc_program_parse(draft->source, draft->mlir, strlen(draft->mlir), &program, diag));
  pc_status status = pc_program_function(program, "main", &function, diag);
  if (status == PC_OK)
    status = pc_read_given_inputs(function, request->inputs, request->input_count, &given, diag);
  if (status == PC_OK)
    status = sweep_inputs(function, &given, &(collector){writer, draft, written, wanted, 0}, diag);
  pc_tensors_release(&given);
  pc_program_free(program);
  return status;
}

// A file with @main alone is kept as it is, with the attributes and comments that printing drops.
static pc_status add_function(const source_file *file, const pc_function *function,
                              const char *source, pc_diag *diag) {
  bool is_main = !strcmp(function->name, "main");
  char *printed = NULL;
  PC_TRY(pc_function_check_usable(function, diag));
  if (!is_main || function->program->function_count > 1)
    PC_TRY(pc_case_text(function, &printed, diag));
  pc_path name =
      is_main ? file->stem : pc_path_format("%s-%.100s", file->stem.text, function->name);
  pc_status status = add_cases(
      file->writer, &(pc_golden_draft){name.text, source, printed ? printed : file->text.start, 0},
      function, file->writer->request->cases, diag);
  free(printed);
  return status;
}

static pc_status add_functions(const source_file *file, const pc_program *program, pc_diag *diag) {
  const pc_golden_request *request = file->writer->request;
  const pc_function *chosen = NULL;
  if (request->function || request->input_count || program->function_count <= 1)
    PC_TRY(pc_program_function(program, request->function, &chosen, diag));
  for (int i = 0; i < program->function_count; i++) {
    const pc_function *function = program->functions[i];
    if (chosen && function != chosen)
      continue;
    pc_path source = pc_path_format("%s @%.200s", file->name, function->name);
    pc_status status = add_function(file, function, source.text, diag);
    if (!chosen && (status == PC_UNSUPPORTED || status == PC_UNDEFINED || status == PC_INVALID))
      status = pc_leave_out(file->writer, source.text, diag);
    if (status != PC_OK) {
      pc_diag_prefix(diag, "%s", source.text);
      return status;
    }
  }
  return PC_OK;
}

static pc_status add_mlir(const source_file *file, pc_diag *diag) {
  pc_program *program;
  PC_TRY(pc_program_parse(file->path, file->text.start, file->text.length, &program, diag));
  pc_status status = add_functions(file, program, diag);
  pc_program_free(program);
  return status;
}

// `suffix` ends the names of its cases.
static pc_status add_convolution(const source_file *file, pc_driver_line line, int number,
                                 const char *suffix, int64_t wanted, pc_diag *diag) {
  const char *what = pc_direction_name((pc_direction)__builtin_ctz(line.directions));
  pc_path name = pc_path_format("%.70s-%d-%s%s", file->stem.text, number, what, suffix),
          source = pc_path_format("%s:%d %s%s", file->name, number, what, suffix);
  char *mlir;
  PC_TRY(pc_driver_line_mlir(&line, &mlir, diag));
  pc_checksum checksum = pc_checksum_of_text(mlir);
  const char *earlier = pc_json_get_text(file->seen, checksum.text);
  pc_status status;
  if (earlier) {
    pc_diag_set(diag, "it repeats %s", earlier);
    status = pc_leave_out(file->writer, source.text, diag);
  } else if (json_object_set_new(file->seen, checksum.text, pc_json_text(source.text)) != 0) {
    status = PC_OUT_OF_MEMORY(diag);
  } else {
    status = add_cases(file->writer, &(pc_golden_draft){name.text, source.text, mlir, 0}, NULL,
                       wanted, diag);
  }
  free(mlir);
  return status;
}

// The later kinds of data show faults in arithmetic, for which one image will do. That keeps a
// large line from taking eight times the room.
static pc_status add_direction(const source_file *file, pc_driver_line line, int number,
                               pc_direction direction, pc_diag *diag) {
  int64_t cases = file->writer->request->cases;
  line.directions = 1U << direction;
  pc_problem_desc tensors = pc_describe_problem(&line.problem);
  if (cases || line.problem.batch == 1 ||
      pc_view_count(&tensors.inputs[0]) + pc_view_count(&tensors.output) < LARGE_ELEMENTS)
    return add_convolution(file, line, number, "", cases, diag);
  PC_TRY(add_convolution(file, line, number, "", 1, diag));
  line.problem.batch = 1;
  PC_TRY(pc_problem_finish(&line.problem, diag));
  return add_convolution(file, line, number, "-n1", 0, diag);
}

// Without `stores` it only looks for a malformed line, which is then found before any long run.
static pc_status add_lines(const source_file *file, bool stores, pc_diag *diag) {
  int64_t most_batch = file->writer->request->most_batch;
  pc_driver_lines lines = pc_driver_lines_of(file->text);
  int count = 0;
  for (pc_span text; pc_next_driver_line(&lines, &text); count++) {
    int number = lines.number;
    pc_driver_line line;
    pc_status status = pc_driver_line_parse(text, most_batch ? most_batch : INT64_MAX, &line, diag);
    for (pc_direction direction = 0; direction < PC_DIRECTION_COUNT; direction++)
      if (stores && status == PC_OK && line.directions >> direction & 1)
        status = add_direction(file, line, number, direction, diag);
    if (status == PC_UNSUPPORTED)
      status = stores ? pc_leave_out(file->writer, pc_path_format("%s:%d", file->name, number).text,
                                     diag)
                      : PC_OK;
    if (status != PC_OK) {
      pc_diag_prefix(diag, "%s:%d", file->path, number);
      return status;
    }
  }
  return count ? PC_OK
               : PC_FAIL(diag, PC_INVALID, "%s has no function and no driver line", file->path);
}

static pc_status add_file(source_file *file, bool *has_lines, pc_diag *diag) {
  const pc_golden_request *request = file->writer->request;
  file->name = !strcmp(file->path, "-") ? "stdin" : basename(file->path);
  const char *dot = strrchr(file->name, '.');
  file->stem = pc_path_format("%.*s", dot && dot > file->name ? (int)(dot - file->name) : NAME_MAX,
                              file->name);
  if (memchr(file->text.start, '\0', file->text.length))
    return PC_FAIL(diag, PC_INVALID, "%s is not text: it has a NUL byte", file->path);
  if ((dot && !strcmp(dot, ".mlir")) || strstr(file->text.start, ".func"))
    return add_mlir(file, diag);
  if (request->function || request->input_count)
    return PC_FAIL(diag, PC_INVALID, "--function and --input go with MLIR, but %s has driver lines",
                   file->path);
  *has_lines = true;
  PC_TRY(add_lines(file, false, diag));
  return add_lines(file, true, diag);
}

pc_status pc_add_files(pc_set_writer *writer, pc_diag *diag) {
  const pc_golden_request *request = writer->request;
  source_file file = {writer, .seen = json_object()};
  bool has_lines = false;
  pc_status status = PC_OK;
  for (int i = 0; i < request->file_count && status == PC_OK; i++) {
    char *text;
    file.path = request->files[i];
    status = pc_file_read(file.path, MAX_FILE_BYTES, &text, &file.text.length, diag);
    file.text.start = text;
    if (status == PC_OK)
      status = add_file(&file, &has_lines, diag);
    free(text);
  }
  json_decref(file.seen);
  if (status == PC_OK && request->most_batch && !has_lines)
    return PC_FAIL(diag, PC_INVALID, "--batch goes with a file of driver lines");
  return status;
}
