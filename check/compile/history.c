#include "check/compile/history.h"

#include "check/compile/aliases.h"
#include "check/compile/lines.h"
#include "interp/base/checked.h"

enum { MODULE_INDENTATION = 2 };

typedef struct reader {
  pc_compile_history *history;
  pc_arena *arena;
  pc_dump_section dump;
  pc_arena scratch; // For one dump.
  pc_names *aliases;
  pc_stage next;     // The program so far.
  int change_count;  // By this dump.
  pc_names *lowered; // Executables whose last form before LLVM has been seen.
  int lost; // The latest dump that has no place in the program, and may be newer than a part.
  bool evaluates_constants;
} reader;

static bool pass_is(const pc_dump_section *dump, const char *name) {
  return pc_span_find(dump->pass, name);
}

static bool converts_to_llvm(const pc_dump_section *dump) {
  return pass_is(dump, "iree-convert-to-rocdl") || pass_is(dump, "iree-convert-to-nvvm") ||
         pass_is(dump, "iree-convert-to-llvm");
}

bool pc_is_compile_log(const char *log) {
  bool has_start = false;
  for (pc_dump_section dump = {0}; pc_next_dump_section(log, &dump);) {
    if (dump.is_failed)
      return false;
    has_start |= pass_is(&dump, "iree-abi-wrap-entry-points");
  }
  return has_start;
}

static bool is_executable(pc_span text) {
  return pc_span_find(pc_printed_op_name(pc_line_at(text.start, text)), ".executable");
}

// Whether it is in LLVM, or in some other target's own dialect.
static bool is_lowered(pc_span text) {
  return pc_span_find(text, "llvm.func ") ||
         (is_executable(text) && !pc_span_find(text, "func.func "));
}

// ---- Parts

static int lines_between(const char *start, const char *end) {
  return pc_count_lines((pc_span){start, (size_t)(end - start)});
}

static int find_part(const pc_stage *stage, pc_span name) {
  for (int i = 0; i < stage->part_count; i++)
    if (pc_spans_equal(stage->parts[i]->name, name))
      return i;
  return -1;
}

// `old` with `replaced`, which is whole lines of it, as `text`. That is from `line` of the log, and
// gets `indentation` more spaces.
static const pc_part *splice(reader *state, const pc_part *old, pc_span replaced, pc_span text,
                             int line, size_t indentation) {
  size_t head = (size_t)(replaced.start - old->text.start),
         tail = old->text.length - head - replaced.length;
  int head_lines = lines_between(old->text.start, replaced.start), new_lines = pc_count_lines(text),
      tail_lines = old->line_count - head_lines - pc_count_lines(replaced);
  char *start = PC_NEW(&state->scratch, char,
                       head + text.length + (size_t)new_lines * (indentation + 1) + tail + 1);
  char *at = mempcpy(start, old->text.start, head);
  PC_FOR_EACH_LINE(own, text) {
    at = own.start == text.start ? at : mempcpy(at, "\n", 1);
    at = mempcpy((char *)memset(at, ' ', indentation) + indentation, own.start, own.length);
  }
  at = mempcpy(at, pc_span_end(replaced), tail);
  pc_span whole = {start, (size_t)(at - start)};
  if (pc_spans_equal(whole, old->text))
    return old;

  pc_part *part = PC_NEW(state->arena, pc_part, 1);
  part->text = (pc_span){pc_arena_string(state->arena, start, whole.length), whole.length};
  part->name = pc_printed_symbol(pc_line_at(part->text.start, part->text));
  part->line_count = head_lines + new_lines + tail_lines;
  int *lines = PC_NEW(state->arena, int, part->line_count);
  for (int i = 0; i < part->line_count; i++)
    lines[i] = i < head_lines               ? old->lines[i]
               : i < head_lines + new_lines ? line + i - head_lines
                                            : old->lines[old->line_count - part->line_count + i];
  part->lines = lines;
  part->dump = state->dump.number;
  state->change_count++;
  state->next.changed = part->name;
  return part;
}

static void mark_lowered(reader *state, const pc_part *part) {
  if (state->lost < part->dump)
    pc_names_set(state->arena, &state->lowered, part->name, part);
}

// What becomes of `old`, which may be null, now that a dump shows `text` in place of `replaced`.
static const pc_part *update(reader *state, const pc_part *old, pc_span replaced, pc_span text,
                             int line) {
  static const int no_lines[1];
  static const pc_part empty = {.text = {"", 0}, .lines = no_lines};
  if (is_lowered(text) && old) {
    if (converts_to_llvm(&state->dump) && !state->dump.is_before)
      mark_lowered(state, old);
    return old;
  }
  size_t wanted = old ? pc_indentation(replaced) : MODULE_INDENTATION, has = pc_indentation(text);
  return splice(state, old ? old : &empty, old ? replaced : empty.text,
                pc_expand_aliases(&state->scratch, state->aliases, text), line,
                wanted > has ? wanted - has : 0);
}

// ---- Dumps

static void read_whole_program(reader *state, pc_span module, int first_line) {
  pc_stage old = state->next;
  state->next = (pc_stage){0};
  bool awaits_conversion = converts_to_llvm(&state->dump) && state->dump.is_before;
  const char *next_op = pc_span_end(pc_line_at(module.start, module));
  int number = first_line - 1;
  PC_FOR_EACH_LINE(line, module) {
    number++;
    bool is_resources = line.length >= 3 && memcmp(line.start, "{-#", 3) == 0;
    if (line.start < next_op || (pc_indentation(line) != MODULE_INDENTATION && !is_resources))
      continue;
    pc_span text = is_resources ? (pc_span){line.start, (size_t)(pc_span_end(module) - line.start)}
                                : pc_printed_op(line, module);
    next_op = pc_span_end(text);
    int index = find_part(&state->next, pc_printed_symbol(line)) < 0
                    ? find_part(&old, pc_printed_symbol(line))
                    : -1;
    const pc_part *part = index < 0 ? NULL : old.parts[index];
    part = update(state, part, part ? part->text : text, text, number);
    PC_APPEND(state->arena, state->next.parts, state->next.part_count, part);
    // Executables are converted in their order.
    if (awaits_conversion && is_executable(text) && !is_lowered(text)) {
      mark_lowered(state, part);
      awaits_conversion = false;
    }
  }
  state->change_count += state->next.part_count < old.part_count ? 2 : 0;
}

// Which part the op is or lies in, and where; or -1.
static int find_place(const reader *state, pc_span op, pc_span *place) {
  const pc_stage *program = &state->next;
  pc_span first = pc_line_at(op.start, op);
  int index = -1, count = 0;
  for (int i = 0; i < program->part_count; i++) {
    if (pc_spans_equal(program->parts[i]->name, pc_printed_symbol(first)) &&
        pc_spans_equal(
            pc_printed_op_name(pc_line_at(program->parts[i]->text.start, program->parts[i]->text)),
            pc_printed_op_name(first))) {
      index = i;
      count++;
      *place = program->parts[i]->text;
    }
  }
  if (count)
    return count == 1 ? index : -1;
  PC_FOR_EACH_LINE(line, op) {
    for (int i = 0;
         pc_defines_function(line) && pc_span_end(line)[-1] == '{' && i < program->part_count;
         i++) {
      *place = pc_find_holder(program->parts[i]->text, pc_printed_op_name(first),
                              pc_printed_symbol(line));
      if (place->start)
        return i;
    }
  }
  return -1;
}

static void read_part(reader *state, pc_span op, int line) {
  pc_span place;
  int index = find_place(state, op, &place);
  if (index < 0) {
    state->lost = is_lowered(op) || !pc_span_find(op, ".func ") ? state->lost : state->dump.number;
    return;
  }
  const pc_part **parts = PC_NEW(state->arena, const pc_part *, state->next.part_count);
  memcpy((void *)parts, (void *)state->next.parts,
         (size_t)state->next.part_count * sizeof(pc_part *));
  parts[index] = update(state, parts[index], place, op, line);
  state->next.parts = parts;
  if (converts_to_llvm(&state->dump) && state->dump.is_before)
    mark_lowered(state, parts[index]);
}

// A module with a function of the host's own, which a dispatch's module never has.
static bool is_whole_program(const reader *state, pc_span op) {
  pc_span place;
  return pc_span_is(pc_printed_op_name(pc_line_at(op.start, op)), "module") &&
         (pc_span_find(op, "\n  util.func ") ||
          (!is_lowered(op) && find_place(state, op, &place) < 0 &&
           !pc_span_find(op, "hal.interface.") && !pc_span_find(op, "dispatch.tensor<")));
}

static void read_dump(void *context) {
  reader *state = context;
  pc_span text = state->dump.text;
  state->aliases = pc_find_aliases(&state->scratch, text);
  state->change_count = 0;
  int number = state->dump.line;
  PC_FOR_EACH_LINE(line, text) {
    number++;
    if (line.length == 0 || strchr(" #!]/", *line.start))
      continue;
    pc_span op = pc_printed_op(line, text);
    if (is_whole_program(state, op))
      read_whole_program(state, (pc_span){op.start, (size_t)(pc_span_end(text) - op.start)},
                         number);
    else
      read_part(state, op, number);
    break;
  }
  if (state->change_count == 0)
    return;
  state->next.dump = state->dump;
  state->next.changed = state->change_count == 1 ? state->next.changed : (pc_span){0};
  PC_APPEND(state->arena, state->history->stages, state->history->stage_count, state->next);
}

// Either arena may give up, and each has its own guard.
static void guard_dump(void *context) {
  reader *state = context;
  pc_status status = pc_arena_guard(&state->scratch, read_dump, state, pc_arena_diag(state->arena));
  if (status != PC_OK)
    pc_arena_give_up(state->arena, status);
}

static pc_status add_dump(reader *state, pc_diag *diag) {
  pc_status status = pc_arena_guard(state->arena, guard_dump, state, diag);
  pc_arena_free(&state->scratch);
  state->scratch = (pc_arena){0};
  return status;
}

// To evaluate constants, IREE compiles a program of its own in the middle of this one.
static bool is_of_constants(reader *state) {
  if (pc_span_find(state->dump.text, "@jit_eval") || pc_span_find(state->dump.text, "@_jit_eval"))
    state->evaluates_constants = true;
  else if (pc_span_find(state->dump.text, "\n  util.func "))
    state->evaluates_constants = false;
  return state->evaluates_constants;
}

static void describe_gap(const reader *state, bool has_host_ended, pc_diag *gap) {
  bool has_executables = false;
  for (int i = 0; i < state->next.part_count; i++) {
    const pc_part *part = state->next.parts[i];
    if (!is_executable(part->text))
      continue;
    has_executables = true;
    if (pc_names_get(state->lowered, part->name) != part) {
      pc_diag_set(gap, "the dumps do not follow %.*s to its conversion to LLVM",
                  PC_SPAN_ARGS(part->name));
      return;
    }
  }
  if (!has_executables && !has_host_ended)
    pc_diag_set(gap, "the dumps end before any code is generated");
}

pc_status pc_read_history(const char *name, const char *log, const char *output,
                          pc_compile_history *history, pc_diag *diag) {
  *history = (pc_compile_history){.name = name};
  reader state = {.history = history, .arena = &history->arena};
  bool has_ended = false;
  while (!has_ended && pc_next_dump_section(log, &state.dump)) {
    if (is_of_constants(&state))
      continue;
    has_ended = pass_is(&state.dump, "iree-hal-conversion");
    if (!has_ended || state.dump.is_before)
      PC_TRY(add_dump(&state, diag));
  }
  if (output) {
    static const char label[] = "the last pass, as the compiler's output";
    state.dump = (pc_dump_section){state.dump.number + 1, .pass = {label, strlen(label)},
                                   .text = {output, strlen(output)}};
    state.dump.line = pc_count_lines((pc_span){log, strlen(log)});
    PC_TRY(add_dump(&state, diag));
  }
  describe_gap(&state, has_ended || output, &history->gap);
  if (history->stage_count == 0)
    return PC_FAIL(diag, PC_UNSUPPORTED,
                   "%s has no dump of a whole program in MLIR's custom syntax", name);
  return PC_OK;
}

void pc_history_release(pc_compile_history *history) {
  pc_arena_free(&history->arena);
  *history = (pc_compile_history){0};
}
