#include "check/problem/program.h"

#include "check/problem/text.h"
#include "interp/base/file.h"
#include "interp/ir/ir.h"
#include "interp/text/printer.h"

#include <inttypes.h>
#include <stdlib.h>

#define PREFIX "problem: "

pc_problem_text pc_tensor_type_text(const pc_problem_tensor *tensor) {
  int order[PC_MAX_RANK] = {0};
  pc_memory_order(tensor, order);
  pc_problem_text type = {"tensor<"};
  for (int d = 0; d < tensor->rank; d++)
    pc_append_words(&type, "%" PRId64 "x", tensor->shape[order[d]]);
  pc_append_words(&type, "%s>", pc_dtype_name(tensor->dtype));
  return type;
}

void pc_write_problem(const pc_problem *problem, const char *name, FILE *stream) {
  const pc_operator_table *table = pc_operators[problem->op];
  pc_problem_tensors tensors = table->list_tensors(problem);
  fprintf(stream, "// " PREFIX "%s\nfunc.func @%s(", pc_format_problem(problem).text, name);
  for (int i = 0; i < tensors.input_count; i++)
    fprintf(stream, "%s%%%s: %s", i ? ", " : "", tensors.items[i].name,
            pc_tensor_type_text(&tensors.items[i]).text);
  fprintf(stream, ")\n    -> %s {\n",
          pc_tensor_type_text(&tensors.items[tensors.input_count]).text);
  table->write_body(problem, stream);
  fputs("}\n", stream);
}

static void write_main(const void *problem, FILE *stream) {
  pc_write_problem(problem, "main", stream);
}

pc_function *pc_add_problem(pc_program *program, const pc_problem *problem) {
  pc_arena *arena = &program->arena;
  pc_diag *diag = pc_arena_diag(arena);
  char *text = NULL;
  pc_status status = pc_capture(write_main, problem, &text, diag);
  if (status == PC_OK)
    status = pc_program_parse_into(&(pc_source){"the problem's MLIR", text, .length = strlen(text)},
                                   program, diag);
  free(text);
  if (status == PC_OK)
    status = pc_program_function(program, NULL, &(const pc_function *){NULL}, diag);
  if (status != PC_OK)
    pc_arena_give_up(arena, status);
  pc_function *function = program->functions[0];
  const char *comment = program->source.text + strlen("// ");
  size_t length = strcspn(comment, "\n");
  function->comment = memcpy(pc_arena_allocate(arena, length + 1, 1), comment, length);
  function->problem =
      memcpy(pc_arena_allocate(arena, 1, sizeof *problem), problem, sizeof *problem);
  return function;
}

typedef struct adding {
  pc_program *program;
  const pc_problem *problem;
} adding;

static void add(void *context) {
  const adding *job = context;
  pc_add_problem(job->program, job->problem);
}

pc_status pc_problem_program(const pc_problem *problem, pc_program **program, pc_diag *diag) {
  PC_TRY(pc_program_create(program, diag));
  pc_status status = pc_arena_guard(&(*program)->arena, add, &(adding){*program, problem}, diag);
  if (status != PC_OK) {
    pc_program_free(*program);
    *program = NULL;
  }
  return status;
}

// From the line above the function's own.
static bool read_comment(const pc_function *function, pc_problem *problem) {
  const pc_source *source = &function->program->source;
  if (!source->text || function->location > source->length)
    return false;
  const char *end = memrchr(source->text, '\n', function->location);
  if (!end)
    return false;
  const char *start = memrchr(source->text, '\n', (size_t)(end - source->text));
  start = start ? start : source->text;
  start = memmem(start, (size_t)(end - start), "// " PREFIX, strlen("// " PREFIX));
  pc_problem_text line;
  if (!start || end - start >= (ptrdiff_t)sizeof line.text)
    return false;
  snprintf(line.text, sizeof line.text, "%.*s", (int)(end - start), start);
  return pc_problem_parse(line.text + strlen("// " PREFIX), problem, &(pc_diag){0}) == PC_OK;
}

static char *code_of(const pc_function *function) {
  pc_function bare = *function;
  bare.comment = NULL;
  char *text;
  return pc_function_text(&bare, "main", &text, &(pc_diag){0}) == PC_OK ? text : NULL;
}

bool pc_find_problem(const pc_function *function, pc_problem *problem) {
  if (function->problem) {
    *problem = *function->problem;
    return true;
  }
  pc_program *own;
  if (!read_comment(function, problem) || pc_problem_program(problem, &own, &(pc_diag){0}) != PC_OK)
    return false;
  char *given = code_of(function), *written = code_of(own->functions[0]);
  bool is_same = given && written && !strcmp(given, written);
  free(given);
  free(written);
  pc_program_free(own);
  return is_same;
}
