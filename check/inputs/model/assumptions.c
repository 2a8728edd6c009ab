// What a user says that a function assumes, in an option or in a comment.
#include "check/inputs/model/trace.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_NESTING = 32 };

typedef struct reader {
  pc_model *model;
  const pc_source *source;
  const char *at, *end;
  int nesting;
  // A name of an integer tensor stands for each element. The text is read once for the least of
  // them and once for the greatest.
  bool takes_highest;
  int tensor; // The argument that was named so; or -1.
} reader;

static _Noreturn PC_PRINTF(3) void fail(const reader *text, const char *place, const char *format,
                                        ...) {
  pc_diag *diag = pc_arena_diag(&text->model->arena);
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(diag, format, arguments);
  va_end(arguments);
  pc_diag_locate(diag, text->source, (size_t)(place - text->source->text));
  pc_arena_give_up(&text->model->arena, PC_INVALID);
}

static const char *next(reader *text) {
  while (text->at < text->end && isspace((unsigned char)*text->at))
    text->at++;
  return text->at;
}

static bool is_name_character(char c) {
  return isalnum((unsigned char)c) || (c && strchr("_$.", c));
}

static bool accept(reader *text, const char *word) {
  size_t length = strlen(word), left = (size_t)(text->end - next(text));
  if (left < length || memcmp(text->at, word, length) != 0 ||
      (isalpha((unsigned char)*word) && left > length && is_name_character(text->at[length])))
    return false;
  text->at += length;
  return true;
}

static void expect(reader *text, const char *word) {
  if (!accept(text, word))
    fail(text, text->at, "expected '%s' in the assumption", word);
}

static pc_span read_name(reader *text) {
  const char *start = text->at;
  while (text->at < text->end && is_name_character(*text->at))
    text->at++;
  return (pc_span){start, (size_t)(text->at - start)};
}

// argument = "%" name | "%arg" number
static int read_argument(reader *text) {
  const pc_function *function = text->model->request.written;
  const pc_values *arguments = &function->body->arguments;
  const char *place = next(text);
  if (!accept(text, "%"))
    fail(text, place, "expected an argument, such as %%arg0, in the assumption");
  pc_span name = read_name(text);
  for (int i = 0; i < arguments->count; i++)
    if (name.length > 0 && arguments->items[i]->name.length == name.length &&
        !memcmp(arguments->items[i]->name.start, name.start, name.length))
      return i;
  for (int i = 0; i < arguments->count; i++) {
    char positional[16];
    snprintf(positional, sizeof positional, "arg%d", i);
    if (pc_span_is(name, positional))
      return i;
  }
  fail(text, place, "@%s has no argument %%%.*s", function->name,
       (int)pc_min((int64_t)name.length, 100), name.start);
}

static pc_wide read_number(reader *text) {
  const char *place = next(text);
  pc_wide value = 0;
  for (; text->at < text->end && isdigit((unsigned char)*text->at); text->at++)
    if ((value = value * 10 + (*text->at - '0')) > UINT64_MAX)
      fail(text, place, "the number is too large");
  if (text->at == place)
    fail(text, place,
         "expected a number, an argument, dim(), stride() or offset() in the assumption");
  return value;
}

static const pc_type *type_of(const reader *text, int argument) {
  return text->model->request.written->body->arguments.items[argument]->type;
}

// property = ("dim" | "stride") "(" argument "," number ")" | "offset" "(" argument ")"
static const pc_term *read_property(reader *text, char which) {
  expect(text, "(");
  const char *place = next(text);
  int number = read_argument(text);
  const pc_argument_model *argument = &text->model->arguments[number];
  const pc_term *term = argument->offset;
  if (which != 'o') {
    expect(text, ",");
    pc_wide dim = read_number(text);
    if (dim >= type_of(text, number)->rank)
      fail(text, place, "%s has no such dim", pc_type_format(type_of(text, number)).text);
    term = (which == 'd' ? argument->shape : argument->strides)[dim];
  }
  if (!term)
    fail(text, place, "%s has no strided layout", pc_type_format(type_of(text, number)).text);
  expect(text, ")");
  return term;
}

static const pc_term *read_value(reader *text) {
  const char *place = text->at;
  int number = read_argument(text);
  pc_argument_model *argument = &text->model->arguments[number];
  const pc_type *type = type_of(text, number);
  if (argument->value)
    return type->dtype == PC_I1 ? pc_unsigned_term(PC_I1, argument->value) : argument->value;
  if (pc_dtype_is_float(type->dtype))
    fail(text, place, "only integers can be assumed about, but this argument is %s",
         pc_type_format(type).text);
  if (!argument->lowest)
    fail(text, place, "this argument's data is given, so nothing can be assumed about it");
  if (text->tensor >= 0 && text->tensor != number)
    fail(text, place, "a comparison may name the elements of only one tensor");
  text->tensor = number;
  argument->is_read_anywhere = argument->holds_positions = true;
  return text->takes_highest ? argument->highest : argument->lowest;
}

static const pc_term *read_sum(reader *text);

// factor = number | argument | property | "-" factor | "(" sum ")"
static const pc_term *read_factor(reader *text) {
  const pc_term *term;
  if (++text->nesting > MOST_NESTING)
    fail(text, text->at, "the assumption is nested too deeply");
  if (accept(text, "-")) {
    term = pc_term_times(read_factor(text), -1);
  } else if (accept(text, "(")) {
    term = read_sum(text);
    expect(text, ")");
  } else if (accept(text, "dim")) {
    term = read_property(text, 'd');
  } else if (accept(text, "stride")) {
    term = read_property(text, 's');
  } else if (accept(text, "offset")) {
    term = read_property(text, 'o');
  } else if (next(text) < text->end && *text->at == '%') {
    term = read_value(text);
  } else {
    term = pc_term_constant(&text->model->terms, read_number(text));
  }
  text->nesting--;
  return term;
}

// product = factor (("*" | "%" | "mod" | "floordiv" | "ceildiv") factor)*
static const pc_term *read_product(reader *text) {
  int named = text->tensor;
  for (const pc_term *term = read_factor(text);;) {
    const char *place = next(text);
    if (accept(text, "*")) {
      term = pc_term_mul(term, read_factor(text));
      continue;
    }
    bool wants_rest = accept(text, "%") || accept(text, "mod");
    bool rounds_up = !wants_rest && accept(text, "ceildiv");
    if (!wants_rest && !rounds_up && !accept(text, "floordiv"))
      return term;
    const pc_term *divisor = read_factor(text);
    if (divisor->high < 1)
      fail(text, place, "the divisor must be positive");
    if (wants_rest && text->tensor != named)
      fail(text, place, "only a range can be assumed of a tensor's elements");
    term = wants_rest  ? pc_term_mod(term, divisor)
           : rounds_up ? pc_term_ceildiv(term, divisor)
                       : pc_term_floordiv(term, divisor);
  }
}

// sum = product (("+" | "-") product)*
static const pc_term *read_sum(reader *text) {
  for (const pc_term *term = read_product(text);;) {
    if (accept(text, "+"))
      term = pc_term_add(term, read_product(text));
    else if (accept(text, "-"))
      term = pc_term_sub(term, read_product(text));
    else
      return term;
  }
}

static const pc_term *relate(const char *relation, const pc_term *a, const pc_term *b) {
  if (*relation == '=' || *relation == '!')
    return *relation == '=' ? pc_term_equal(a, b) : pc_term_not(pc_term_equal(a, b));
  return pc_term_plus(*relation == '<' ? pc_term_sub(b, a) : pc_term_sub(a, b),
                      relation[1] ? 0 : -1);
}

// comparison = sum (relation sum)+
static void read_comparison(reader *text) {
  static const char *const relations[] = {"==", "!=", "<=", ">=", "<", ">"};
  const char *place = next(text);
  const pc_term *left = read_sum(text);
  for (int count = 0;; count++) {
    int which = 0;
    while (which < PC_COUNT_OF(relations) && !accept(text, relations[which]))
      which++;
    if (which == PC_COUNT_OF(relations) && count == 0)
      fail(text, text->at, "expected ==, !=, <, <=, > or >= in the assumption");
    if (which == PC_COUNT_OF(relations))
      return;
    const pc_term *right = read_sum(text), *holds = relate(relations[which], left, right);
    if (which == 1 && text->tensor >= 0)
      fail(text, place, "only a range can be assumed of a tensor's elements");
    if (pc_never_holds(holds))
      fail(text, place,
           "the assumption cannot hold, given the types, the inputs and the other assumptions");
    if (holds->depends & PC_ON_UNKNOWN)
      fail(text, place, "the assumption is too long");
    pc_add_requirement(text->model, PC_ASSUMED, NULL, holds);
    left = right;
  }
}

// aliasing = "noalias" | ("noalias" | "alias") "(" argument ("," argument)* ")"
static void read_aliasing(reader *text, bool aliases) {
  pc_model *model = text->model;
  int count = model->request.given->count, named = 0, *list = NULL;
  if (!aliases && !accept(text, "(")) {
    for (int i = 0; i < count; i++)
      model->arguments[i].may_alias = false;
    return;
  }
  if (aliases)
    expect(text, "(");
  do {
    const char *place = next(text);
    int number = read_argument(text);
    if (type_of(text, number)->kind != PC_MEMREF)
      fail(text, place, "only memrefs alias, but this argument is %s",
           pc_type_format(type_of(text, number)).text);
    if (aliases && !model->request.varies_layouts)
      fail(text, place, "this subject cannot be given arguments that alias");
    if (aliases && named > 0 && type_of(text, number)->dtype != type_of(text, list[0])->dtype)
      fail(text, place, "arguments that alias must have one element type");
    for (int i = 0; i < named && !aliases; i++) {
      PC_APPEND(&model->arena, model->separate, model->separate_count, list[i]);
      PC_APPEND(&model->arena, model->separate, model->separate_count, number);
    }
    PC_APPEND(&model->arena, list, named, number);
  } while (accept(text, ","));
  expect(text, ")");
  for (int i = 0; i < named && (aliases || named == 1); i++) {
    model->arguments[list[i]].may_alias = false;
    int joined = model->arguments[list[i]].alias_of, first = model->arguments[list[0]].alias_of;
    for (int k = 0; k < count; k++)
      if (model->arguments[k].alias_of == pc_max(joined, first))
        model->arguments[k].alias_of = (int)pc_min(joined, first);
  }
}

// assumption = ("@" function ":")? clause (("," | "and" | "&&") clause)*
static void read_assumption(reader *text) {
  if (accept(text, "@")) {
    if (!pc_span_is(read_name(text), text->model->request.written->name))
      return;
    expect(text, ":");
  }
  text->model->has_assumptions = true;
  do {
    const char *start = next(text);
    text->tensor = -1;
    text->takes_highest = false;
    if (accept(text, "noalias") || accept(text, "alias"))
      read_aliasing(text, *start == 'a');
    else
      read_comparison(text);
    if (text->tensor >= 0) {
      text->at = start;
      text->tensor = -1;
      text->takes_highest = true;
      read_comparison(text);
    }
  } while (accept(text, ",") || accept(text, "and") || accept(text, "&&"));
  if (next(text) < text->end)
    fail(text, text->at, "expected the end of the assumption");
}

// A comment is about the function that follows it directly, or else the one that it stands in or
// after. Above all functions, it is about each.
static bool is_about(const pc_function *function, const char *comment) {
  const pc_program *program = function->program;
  const char *start = program->source.text, *end = start + program->source.length, *code = comment;
  while (code < end &&
         (isspace((unsigned char)*code) || (end - code > 1 && !memcmp(code, "//", 2)))) {
    const char *line_end = *code == '/' ? memchr(code, '\n', (size_t)(end - code)) : code;
    code = line_end ? line_end + 1 : end;
  }
  const pc_function *nearest = NULL;
  for (int i = 0; i < program->function_count; i++) {
    const pc_function *each = program->functions[i];
    if (each->location <= (size_t)(code - start) &&
        (!nearest || each->location > nearest->location))
      nearest = each;
  }
  return !nearest || nearest == function;
}

static void read_comments(pc_model *model) {
  const pc_function *function = model->request.written;
  const pc_source *source = &function->program->source;
  const char *end = source->text + source->length;
  for (const char *at = source->text; at && (at = memmem(at, (size_t)(end - at), "//", 2));) {
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    reader text = {model, source, at + 2, .end = line_end ? line_end : end};
    if (accept(&text, "padcheck") && accept(&text, ":") && is_about(function, at)) {
      expect(&text, "assume");
      read_assumption(&text);
    }
    at = line_end;
  }
}

void pc_read_assumptions(pc_model *model) {
  for (int i = 0; i < model->request.assumption_count; i++) {
    const char *given = model->request.assumptions[i];
    pc_source source = {"--assume", given, .length = strlen(given)};
    read_assumption(&(reader){model, &source, given, .end = given + source.length});
  }
  read_comments(model);
}
