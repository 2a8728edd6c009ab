// Putting the parts of a stage together.
#include "check/compile/history.h"
#include "interp/ir/ir.h"

#include <stdlib.h>

typedef struct line_table {
  pc_program *program;
  const int *lines;
  int count;
} line_table;

static void keep_lines(void *context) {
  const line_table *table = context;
  table->program->source.lines = memcpy(PC_NEW(&table->program->arena, int, table->count),
                                        table->lines, (size_t)table->count * sizeof(int));
}

pc_status pc_stage_program(const pc_compile_history *history, int stage, pc_program **program,
                           char **text, pc_diag *diag) {
  const pc_stage *own = &history->stages[stage];
  size_t length = 0;
  int line_count = 1;
  for (int i = 0; i < own->part_count; i++) {
    length += own->parts[i]->text.length + 1;
    line_count += own->parts[i]->line_count;
  }
  *program = NULL;
  char *whole = calloc(length + 1, 1), *end = whole;
  int *lines = calloc((size_t)line_count, sizeof *lines), *next_line = lines;
  pc_status status = whole && lines ? PC_OK : PC_OUT_OF_MEMORY(diag);
  for (int i = 0; i < own->part_count && status == PC_OK; i++) {
    const pc_part *part = own->parts[i];
    end = mempcpy(mempcpy(end, part->text.start, part->text.length), "\n", 1);
    next_line = mempcpy(next_line, part->lines, (size_t)part->line_count * sizeof *lines);
  }
  if (status == PC_OK)
    status = pc_program_parse_source(
        &(pc_source){history->name, whole, length, text ? NULL : lines}, program, diag);
  if (status == PC_OK && !text)
    status = pc_arena_guard(&(*program)->arena, keep_lines,
                            &(line_table){*program, lines, line_count}, diag);
  free(lines);
  if (text)
    *text = whole;
  else
    free(whole);
  return status;
}
