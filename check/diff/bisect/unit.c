#include "check/diff/bisect/unit.h"

#include "check/support/tool_failure.h"

typedef struct gathering {
  const pc_histories *histories;
  pc_dumped_symbol *function;
  int dump, mark;
  pc_unit *unit;
} gathering;

static void add(const gathering *job, pc_dumped_symbol *symbol) {
  if (symbol->mark == job->mark)
    return;
  symbol->mark = job->mark;
  PC_APPEND(&job->unit->arena, job->unit->symbols, job->unit->count, symbol);
}

static void gather(void *context) {
  const gathering *job = context;
  pc_unit *unit = job->unit;
  unit->is_whole = true;
  add(job, job->function);
  for (int i = 0; i < unit->count; i++) {
    const pc_dumped_symbol *user = unit->symbols[i];
    for (int r = 0; r < user->text->reference_count; r++) {
      pc_dumped_symbol *used =
          pc_resolve_reference(job->histories, user, user->text->references[r], job->dump);
      unit->is_whole &= used ? used->dump == job->function->dump : user->scope != NULL;
      if (used && used->history)
        used->history->is_reached = true;
      if (used)
        add(job, used);
    }
  }
}

pc_status pc_gather_unit(const pc_histories *histories, const pc_history *history, int dump,
                         int mark, pc_unit *unit, pc_diag *diag) {
  int index;
  *unit = (pc_unit){0};
  gathering job = {histories, pc_version_at(history, dump, &index), dump, mark, unit};
  return pc_arena_guard(&unit->arena, gather, &job, diag);
}

bool pc_units_have_same_text(const pc_unit *a, const pc_unit *b) {
  bool are_same = a->count == b->count;
  for (int i = 0; i < a->count && are_same; i++)
    are_same = a->symbols[i]->text == b->symbols[i]->text;
  return are_same;
}

typedef struct joining {
  pc_unit *unit;
  pc_source source;
} joining;

// Globals come first, since the parser must have seen them.
static void join(void *context) {
  joining *job = context;
  pc_unit *unit = job->unit;
  size_t length = 0;
  for (int i = 0; i < unit->count; i++)
    length += unit->symbols[i]->text->span.length;
  char *text = PC_NEW(&unit->arena, char, length + 1), *end = text;
  int *lines = NULL, line_count = 0, line = 1;
  for (int i = 0; i < 2 * unit->count; i++) {
    const pc_dumped_symbol *symbol = unit->symbols[i % unit->count];
    if (symbol->is_function != (i >= unit->count))
      continue;
    line = symbol->line;
    for (const char *at = symbol->text->span.start; (at = strchr(at, '\n')); at++)
      PC_APPEND(&unit->arena, lines, line_count, line++);
    end = mempcpy(end, symbol->text->span.start, symbol->text->span.length);
  }
  PC_APPEND(&unit->arena, lines, line_count, line);
  pc_span file = unit->symbols[0]->dump->section.file;
  job->source = (pc_source){file.length ? pc_arena_string(&unit->arena, file.start, file.length)
                                        : job->source.name,
                            text, length, lines};
}

pc_status pc_parse_unit(pc_unit *unit, const char *log_name, pc_diag *diag) {
  joining job = {unit, {.name = log_name}};
  PC_TRY(pc_arena_guard(&unit->arena, join, &job, diag));
  PC_TRY(pc_program_parse_source(&job.source, &unit->program, diag));
  const pc_dumped_symbol *own = unit->symbols[0];
  const char *own_text = own->text->span.start;
  // It is the first that is defined, if the parser takes its op for a function at all.
  for (int i = 0; i < unit->program->function_count; i++) {
    unit->function = unit->program->functions[i];
    if (strncmp(job.source.text + unit->function->location, own_text, own->text->span.length) == 0)
      return pc_function_check_usable(unit->function, diag);
  }
  return PC_FAIL(diag, PC_UNSUPPORTED, "%s:%d: the op '%.*s' is not supported", job.source.name,
                 own->line, (int)strcspn(own_text + (*own_text == '"'), " \""),
                 own_text + (*own_text == '"'));
}

void pc_release_unit(pc_unit *unit) {
  pc_program_free(unit->program);
  pc_arena_free(&unit->arena);
  *unit = (pc_unit){0};
}

bool pc_shows_invalid_ir(pc_status status, const pc_diag *reason, bool is_whole) {
  return status == PC_INVALID && is_whole && !pc_is_syntax_error(reason);
}
