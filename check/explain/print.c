// Printing a report from its JSON alone. Any field may be missing or of the wrong type.
#include "check/explain/explain.h"
#include "check/explain/grid.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { RULER_MARK = 8 };

typedef struct printer {
  FILE *stream;
  bool has_colour, names_outputs;
} printer;

// A report is plain ASCII, so anything else in one is kept from the terminal.
static char printable(char c) { return (char)(c >= ' ' && c <= '~' ? c : '?'); }

static void print_text(const char *before, const char *text, FILE *stream) {
  for (fputs(text ? before : "", stream); text && *text; text++)
    fputc(printable(*text), stream);
}

static void print_field(const printer *out, const char *before, const json_t *object,
                        const char *name) {
  print_text(before, pc_json_get_text(object, name), out->stream);
}

void pc_print_problem(const char *problem, const char *driver_line, FILE *stream) {
  print_text("problem: ", problem, stream);
  print_text("\n         ", problem ? driver_line : NULL, stream);
  fputs(problem ? "\n" : "", stream);
}

static void print_output(const printer *out, const json_t *object, const char *after) {
  if (out->names_outputs)
    fprintf(out->stream, "output%" PRId64 "%s", pc_json_get_integer(object, "output"), after);
}

static void print_patterns(const printer *out, const json_t *patterns) {
  for (size_t i = 0; i < json_array_size(patterns); i++) {
    fputs(i ? "  " : "pattern:\n  ", out->stream);
    print_output(out, json_array_get(patterns, i), ": ");
    print_field(out, "", json_array_get(patterns, i), "text");
    fputc('\n', out->stream);
  }
}

static void print_position(const printer *out, const json_t *position) {
  fputc('[', out->stream);
  for (size_t d = 0; d < json_array_size(position); d++)
    fprintf(out->stream, "%s%lld", d ? ", " : "", json_integer_value(json_array_get(position, d)));
  fputc(']', out->stream);
}

static void print_examples(const printer *out, const json_t *examples) {
  for (size_t i = 0; i < json_array_size(examples); i++) {
    const json_t *example = json_array_get(examples, i);
    fputs(i ? "  " : "first wrong elements:\n  ", out->stream);
    print_output(out, example, "");
    if (pc_json_get_text(example, "place"))
      print_field(out, "", example, "place");
    else
      print_position(out, json_object_get(example, "position"));
    print_field(out, " = ", example, "coordinates");
    print_field(out, "\n    should be ", example, "expected");
    print_field(out, ", allowing ", example, "allowed");
    print_field(out, ": ", example, "why");
    print_field(out, "\n    but is    ", example, "actual");
    print_field(out, ": ", example, "what");
    fputc('\n', out->stream);
  }
}

static void print_candidate(const printer *out, const json_t *candidate) {
  int64_t unpredicted = pc_json_get_integer(candidate, "unpredicted");
  print_field(out, "  ", candidate, "text");
  if (unpredicted)
    fprintf(out->stream, " (leaving aside %" PRId64 " that would come from outside its input)",
            unpredicted);
  fputc('\n', out->stream);
}

// By another form of a fuzzer's case.
static bool is_ruled_out(const json_t *candidate) {
  return json_is_true(json_object_get(candidate, "ruled_out"));
}

static void print_causes(const printer *out, const json_t *report) {
  const json_t *cause = json_object_get(report, "cause"),
               *candidates = json_object_get(report, "candidates");
  size_t count = 0;
  for (size_t i = 0; i < json_array_size(candidates); i++)
    count += !is_ruled_out(json_array_get(candidates, i));
  if (json_is_object(cause)) {
    fputs("likely cause, since this change reproduces the whole output:\n", out->stream);
    print_candidate(out, cause);
    return;
  }
  fputs(count == 0 ? "no cause is named: no simple change to one op explains the output\n"
        : count == 1
            ? "no cause is named: this change fits, but this case cannot rule out others:\n"
            : "no cause is named: these changes all fit, and this case cannot tell them "
              "apart:\n",
        out->stream);
  for (size_t i = 0; i < json_array_size(candidates); i++)
    if (!is_ruled_out(json_array_get(candidates, i)))
      print_candidate(out, json_array_get(candidates, i));
}

static void print_letter(const printer *out, char letter) {
  const pc_mark *mark = pc_marks;
  while (mark->letter && mark->letter != letter)
    mark++;
  if (out->has_colour && mark->letter)
    fprintf(out->stream, "\033[%sm%c\033[0m", mark->escape, letter);
  else
    fputc(letter, out->stream);
}

// The index of every 8th column, above it.
static void print_ruler(const printer *out, int indent, size_t columns, int64_t step) {
  fprintf(out->stream, "\n%*s", indent, "");
  for (size_t column = 0, used = 0; column < columns; column += RULER_MARK)
    if (used <= column)
      used += (size_t)pc_max(
          0, fprintf(out->stream, "%*s%" PRId64, (int)(column - used), "", (int64_t)column * step));
}

// How many indices a cell of the map takes along an axis; 0 if the report does not say.
static int64_t step_of(const json_t *report, size_t axis) {
  int64_t step = json_integer_value(json_array_get(json_object_get(report, "map_steps"), axis));
  return step > 0 && step < (int64_t)1 << 40 ? step : 0;
}

static void print_map(const printer *out, const json_t *report) {
  const json_t *rows = json_object_get(report, "map");
  bool is_used[128] = {0};
  if (json_array_size(rows) == 0)
    return;
  print_field(out, "map of ", report, "map_title");
  fputc(':', out->stream);
  int64_t down = step_of(report, PC_DOWN), across = step_of(report, PC_ACROSS);
  int width = snprintf(NULL, 0, "%" PRId64, down * (int64_t)(json_array_size(rows) - 1));
  if (down && across)
    print_ruler(out, width + 3, json_string_length(json_array_get(rows, 0)), across);
  for (size_t i = 0; i < json_array_size(rows); i++) {
    fputs("\n  ", out->stream);
    if (down && across)
      fprintf(out->stream, "%*" PRId64 " ", width, down * (int64_t)i);
    for (const char *c = json_string_value(json_array_get(rows, i)); c && *c; c++) {
      is_used[(int)printable(*c)] = true;
      print_letter(out, printable(*c));
    }
  }
  fputc('\n', out->stream);
  for (const pc_mark *mark = pc_marks; mark->letter; mark++) {
    if (!is_used[(int)mark->letter])
      continue;
    fputs("  ", out->stream);
    print_letter(out, mark->letter);
    fprintf(out->stream, " %s", mark->name);
  }
  fputc('\n', out->stream);
}

void pc_print_explanation(const json_t *report, FILE *stream) {
  if (!json_is_object(report))
    return;
  const char *no_colour = getenv("NO_COLOR");
  printer out = {stream, isatty(fileno(stream)) && !(no_colour && *no_colour),
                 json_array_size(json_object_get(report, "mismatches_by_output")) > 1};
  pc_print_problem(pc_json_get_text(report, "problem"), pc_json_get_text(report, "driver_line"),
                   stream);
  print_patterns(&out, json_object_get(report, "pattern"));
  print_examples(&out, json_object_get(report, "examples"));
  print_map(&out, report);
  print_causes(&out, report);
}
