// Whole files: aliases, modules, and the functions in them. Other ops outside a function are
// containers or declarations, so they are searched for functions and otherwise passed over.
#include "interp/base/file.h"
#include "interp/text/parser.h"

#include <stdlib.h>

#define MAX_PROGRAM_BYTES ((size_t)1 << 30)

typedef struct module_parser {
  pc_parser parser;
  const pc_source *source;
  int module_count;
  const char *scope; // See pc_function.
} module_parser;

typedef struct module {
  int number, region;
  pc_names *functions;
} module;

static void parse_items(module_parser *reader, module *scope, char closer);

typedef struct function_job {
  pc_parser *parser;
  pc_function *function;
  bool is_generic;
} function_job;

static void read_function(void *context) {
  const function_job *job = context;
  pc_parse_function(job->parser, job->function, job->is_generic);
  pc_function_finish(job->function);
}

static bool function_is_at(const char *at) {
  return !strncmp(at, "func.func ", 10) || !strncmp(at, "util.func ", 10) ||
         !strncmp(at, "\"func.func\"", 11);
}

// A brace opens a region, not a dictionary, when it ends its line or a function follows it.
static bool opens_region(const char *at) {
  if (*at != '{')
    return false;
  const char *next = at + 1 + strspn(at + 1, " \t\r");
  return *next == '\n' || *next == '/' || function_is_at(next);
}

// Whether what is next looks like the start of an op, an alias, a block or a file's resources.
static bool item_is_next(pc_parser *parser) {
  const char *start = pc_peek(parser);
  if (*start == '#' || *start == '!') {
    pc_skip_item(parser);
    return pc_next_is(parser, "=");
  }
  pc_span word = pc_scan_word(parser);
  return strchr("%^\"", *start) || memchr(word.start, '.', word.length) ||
         pc_span_is(word, "module") || pc_span_is(word, "func");
}

// Whether the op that has been read so far goes on: a new one starts a line, or is a function.
static bool op_continues(pc_parser *parser) {
  const char *end = parser->at, *next = pc_peek(parser);
  bool continues = *next && *next != '}' && strncmp(next, "{-#", 3) != 0 && !function_is_at(next) &&
                   (!memchr(end, '\n', (size_t)(next - end)) || strchr(",:=", end[-1]) ||
                    end[-2] == '-' || !item_is_next(parser));
  parser->at = end;
  return continues;
}

static void start_module(module_parser *reader, module *scope) {
  *scope = (module){++reader->module_count, scope->region, NULL};
}

// A function that is sound but unsupported is kept, with the reason.
static void parse_function(module_parser *reader, module *scope, const char *place) {
  pc_parser *parser = &reader->parser;
  pc_function *function = pc_function_create(parser->program, "");
  function->location = (size_t)(place - parser->program->source.text);
  function->module = scope->number;
  function->region = scope->region;
  function->scope = reader->scope;
  const char *after_name = parser->at;
  int depth = parser->depth;
  pc_diag diag;
  function_job job = {parser, function, *place == '"'};
  pc_status status = pc_arena_guard(parser->arena, read_function, &job, &diag);
  if (status == PC_UNSUPPORTED) {
    function->refusal = memcpy(PC_NEW(parser->arena, pc_diag, 1), &diag, sizeof diag);
    function->body = NULL;
    parser->depth = depth;
    for (parser->at = after_name; op_continues(parser);)
      pc_skip_item(parser);
  } else if (status != PC_OK) {
    *pc_arena_diag(parser->arena) = diag;
    pc_arena_give_up(parser->arena, status);
  }

  // Files of tests and dumps repeat a name; each repeat starts a new module.
  pc_span name = {function->name, strlen(function->name)};
  if (pc_names_get(scope->functions, name)) {
    start_module(reader, scope);
    function->module = scope->number;
  }
  pc_names_set(parser->arena, &scope->functions, name, function);
}

static void parse_region(module_parser *reader) {
  pc_parser *parser = &reader->parser;
  module inner = {.region = reader->module_count + 1};
  start_module(reader, &inner);
  pc_expect(parser, "{");
  pc_enter_nesting(parser);
  parse_items(reader, &inner, '}');
  pc_expect(parser, "}");
  parser->depth--;
}

static void enter_scope(module_parser *reader, const char *symbol) {
  const char *outer = reader->scope ? reader->scope : "";
  size_t size = strlen(outer) + strlen(symbol) + sizeof "@::";
  char *scope = PC_NEW(reader->parser.arena, char, size);
  snprintf(scope, size, "%s@%s::", outer, symbol);
  reader->scope = scope;
}

// module = "module" symbol? ("attributes" dictionary)? "{" item* "}"
static void parse_module(module_parser *reader) {
  pc_parser *parser = &reader->parser;
  if (pc_next_is(parser, "@"))
    enter_scope(reader, pc_parse_symbol(parser));
  if (pc_accept(parser, "attributes"))
    pc_skip_item(parser);
  parse_region(reader);
  pc_skip_location(parser);
}

static void pass_over_op(module_parser *reader, bool may_hold_functions) {
  pc_parser *parser = &reader->parser;
  const char *outer = reader->scope;
  while (op_continues(parser)) {
    const char *at = pc_peek(parser);
    if (pc_accept(parser, "attributes") || !may_hold_functions) {
      pc_skip_item(parser);
    } else if (*at == '@' && reader->scope == outer) {
      enter_scope(reader, pc_parse_symbol(parser));
    } else if (opens_region(at)) {
      parse_region(reader);
    } else if (*at == '(' && opens_region(at + 1)) {
      parser->at++;
      for (int i = 0; pc_list_continues(parser, i, ")"); i++)
        parse_region(reader);
    } else {
      parser->at = at;
      pc_skip_item(parser);
    }
  }
}

// alias = "#" name "=" attribute | "!" name "=" type
static void parse_alias(pc_parser *parser, char sigil) {
  pc_span name = pc_scan_name(parser, sigil);
  pc_expect(parser, "=");
  if (sigil == '!') {
    pc_names_set(parser->arena, &parser->type_aliases, name, pc_parse_type(parser));
    return;
  }
  pc_names_set(parser->arena, &parser->dictionary_aliases, name,
               pc_next_is(parser, "{") ? parser->at : NULL);
  pc_names_set(parser->arena, &parser->attr_aliases, name, pc_parse_attr(parser));
}

static bool holds_functions(pc_span name) {
  static const char *const containers[] = {
      "builtin.module",  "gpu.module",        "hal.executable",        "hal.executable.source",
      "flow.executable", "stream.executable", "hal.executable.variant"};
  for (int i = 0; i < PC_COUNT_OF(containers); i++)
    if (pc_span_is(name, containers[i]))
      return true;
  return false;
}

static void parse_item(module_parser *reader, module *scope) {
  pc_parser *parser = &reader->parser;
  const char *place = pc_peek(parser);
  if (*place == '#' || *place == '!') {
    parse_alias(parser, *place);
    return;
  }
  if (pc_next_is(parser, "{-#")) {
    pc_skip_item(parser);
    return;
  }
  pc_span name = pc_scan_key(parser);
  pc_op_kind kind;
  if (pc_span_is(name, "func.func") || pc_span_is(name, "util.func")) {
    parser->is_util_function = *name.start == 'u';
    parse_function(reader, scope, place);
    parser->is_util_function = false;
  } else if (*place != '"' && (pc_span_is(name, "module") || pc_span_is(name, "builtin.module"))) {
    parse_module(reader);
  } else if (pc_span_is(name, "memref.global")) {
    pc_parse_global(parser, *place == '"');
    parser->at = name.start + name.length + (*place == '"');
    pass_over_op(reader, false);
  } else if (*place == '%' || pc_op_kind_from_name(name, &kind)) {
    pc_parse_fail(parser, PC_INVALID, place,
                  "an op must stand in a function: func.func @main(...) -> ... { ... return ... }");
  } else if (memchr(name.start, '.', name.length) && strncmp(name.start, "func.", 5) != 0) {
    pc_read_host_item(parser, name);
    pass_over_op(reader, holds_functions(name));
  } else {
    parser->at = place;
    pc_parse_expected(parser, "func.func or module");
  }
}

// Looking ahead may have passed over the lines after an item: blank ones, and comments.
static const char *end_of_item(const char *start, const char *at) {
  for (const char *line; (line = memrchr(start, '\n', (size_t)(at - start))); at = line) {
    const char *text = line + 1 + strspn(line + 1, " \t\r");
    if (text < at && strncmp(text, "//", 2) != 0)
      break;
  }
  return at;
}

static void parse_items(module_parser *reader, module *scope, char closer) {
  if (pc_next_is(&reader->parser, "^")) {
    pc_scan_name(&reader->parser, '^');
    pc_expect(&reader->parser, ":");
  }
  static const char split[] = "// -----";
  for (const char *next, *end = reader->parser.at; *(next = pc_peek(&reader->parser)) != closer;) {
    if (memmem(end, (size_t)(next - end), split, strlen(split)))
      start_module(reader, scope);
    const char *outer = reader->scope;
    parse_item(reader, scope);
    reader->scope = outer;
    end = end_of_item(next, reader->parser.at);
  }
}

static void parse_file(void *context) {
  module_parser *reader = context;
  pc_parser *parser = &reader->parser;
  const pc_source *source = reader->source;
  pc_span text = {source->text, source->length};
  if (text.length >= 3 && memcmp(text.start, "\xEF\xBB\xBF", 3) == 0)
    text = (pc_span){text.start + 3, text.length - 3};
  char *copy = pc_arena_string(parser->arena, text.start, text.length);
  for (char *at = copy; (at = strchr(at, '\r')); at++)
    *at = at[1] == '\n' ? '\r' : '\n';
  pc_blank_pretty_locations(copy);
  parser->at = copy;
  parser->program->source =
      (pc_source){pc_arena_string(parser->arena, source->name, strlen(source->name)), parser->at,
                  text.length, source->lines};
  if (strlen(parser->at) < text.length)
    pc_parse_fail(parser, PC_INVALID, parser->at + strlen(parser->at),
                  "this is not UTF-8 text: it has a NUL byte, as UTF-16 and MLIR bytecode do");
  parse_items(reader, &(module){0}, '\0');
  pc_link_calls(parser->program);
  pc_retype_entry_points(parser->program);
}

pc_status pc_program_parse_into(const pc_source *source, pc_program *program, pc_diag *diag) {
  module_parser reader = {{.program = program, .arena = &program->arena}, .source = source};
  return pc_arena_guard(&program->arena, parse_file, &reader, diag);
}

pc_status pc_program_parse_source(const pc_source *source, pc_program **program, pc_diag *diag) {
  *program = NULL;
  if (source->length > MAX_PROGRAM_BYTES)
    return PC_FAIL(diag, PC_LIMIT, "%s is larger than the limit of %zu bytes", source->name,
                   MAX_PROGRAM_BYTES);
  PC_TRY(pc_program_create(program, diag));
  pc_status status = pc_program_parse_into(source, *program, diag);
  if (status != PC_OK) {
    pc_program_free(*program);
    *program = NULL;
  }
  return status;
}

pc_status pc_program_parse(const char *name, const char *text, size_t length, pc_program **program,
                           pc_diag *diag) {
  return pc_program_parse_source(&(pc_source){name, text, .length = length}, program, diag);
}

pc_status pc_program_load(const char *path, pc_program **program, pc_diag *diag) {
  *program = NULL;
  char *text;
  size_t length;
  PC_TRY(pc_file_read(path, MAX_PROGRAM_BYTES, &text, &length, diag));
  pc_status status =
      pc_program_parse(strcmp(path, "-") ? path : "<stdin>", text, length, program, diag);
  free(text);
  return status;
}
