#include "check/diff/bisect/symbols.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SYMBOL_BYTES = 1 << 30, MAX_ALIAS_DEPTH = 64 };

typedef struct open_scope {
  pc_scope *scope;
  int unnamed_modules;
  struct open_scope *outer;
} open_scope;

typedef struct splitter {
  pc_dumps *dumps;
  pc_arena *arena;
  pc_names *texts;
  char *buffer; // The op in hand, as a pc_symbol_text has it.
  size_t length, room;
  int depth; // Of its brackets.

  pc_dump *dump;
  pc_names *aliases; // To where their values start.
  open_scope *innermost;
  const char *at, *end;
  int line;
} splitter;

static void put(splitter *state, const char *bytes, size_t count) {
  if (state->length + count >= state->room) {
    if (state->length + count > MAX_SYMBOL_BYTES)
      pc_arena_give_up(state->arena,
                       PC_FAIL(pc_arena_diag(state->arena), PC_LIMIT,
                               "a function of dump %d is larger than the limit of %d bytes",
                               state->dump->section.number, MAX_SYMBOL_BYTES));
    state->room = 2 * (state->length + count) + 256;
    char *grown = PC_NEW(state->arena, char, state->room);
    state->buffer = state->length ? memcpy(grown, state->buffer, state->length) : grown;
  }
  *(char *)mempcpy(state->buffer + state->length, bytes, count) = '\0';
  state->length += count;
}

static size_t word_length(const char *at) {
  size_t length = 0;
  while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '.' ||
         at[length] == '$')
    length++;
  return length;
}

static const char *skip_string(const char *at) {
  for (at++; *(at += strcspn(at, "\"\\\n")) == '\\';)
    at += at[1] && at[1] != '\n' ? 2 : 1;
  return at + (*at == '"');
}

static const char *skip_parentheses(const char *at) {
  for (int depth = 0; *(at += strcspn(at, "\"()\n")) && *at != '\n';) {
    depth += (*at == '(') - (*at == ')');
    at = *at == '"' ? skip_string(at) : at + 1;
    if (depth == 0)
      break;
  }
  return at;
}

// Gives the line's end.
static const char *copy_line(splitter *state, const char *at, int alias_depth) {
  for (;;) {
    size_t plain = strcspn(at, "\"/#!{}()\n");
    put(state, at, plain);
    at += plain;
    if (!*at || *at == '\n' || (*at == '/' && at[1] == '/'))
      return strchrnul(at, '\n');
    const char *next = *at == '"' ? skip_string(at) : at + 1, *alias = NULL;
    if (*at == '#' || *at == '!') {
      next += word_length(next);
      alias = pc_names_get(state->aliases, (pc_span){at, (size_t)(next - at)});
    }
    if (alias && alias_depth < MAX_ALIAS_DEPTH) {
      copy_line(state, alias, alias_depth + 1);
    } else if (*at == '(' && plain >= 4 && memcmp(at - 4, " loc", 4) == 0) {
      state->buffer[state->length -= 4] = '\0';
      next = skip_parentheses(at);
    } else {
      state->depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
      put(state, at, (size_t)(next - at));
    }
    at = next;
  }
}

static void next_line(splitter *state, const char *line_end) {
  state->at = line_end + (*line_end != '\0');
  state->line++;
}

// Adds the next line to the buffer, less up to `indent` blanks.
static void take_line(splitter *state, size_t indent) {
  size_t blanks = strspn(state->at, " \t");
  next_line(state, copy_line(state, state->at + (blanks < indent ? blanks : indent), 0));
  put(state, "\n", 1);
}

// A word, or what is in quotes.
static pc_span name_at(const char *at) {
  if (*at != '"')
    return (pc_span){at, word_length(at)};
  const char *end = skip_string(at);
  return (pc_span){at + 1, (size_t)(end - at) - 1 - (end > at + 1 && end[-1] == '"')};
}

static bool ends_with(pc_span span, const char *end) {
  return span.length > strlen(end) &&
         memcmp(span.start + span.length - strlen(end), end, strlen(end)) == 0;
}

// The string that a generic op has under `key`, in its first line or its last.
static pc_span property_of(pc_span op, const char *key) {
  const char *end = op.start + op.length, *last = memrchr(op.start, '\n', op.length - 1);
  const char *found = memmem(op.start, strcspn(op.start, "\n"), key, strlen(key));
  if (!found && last)
    found = memmem(last, (size_t)(end - last), key, strlen(key));
  return found ? name_at(found + strlen(key)) : (pc_span){"", 0};
}

typedef struct header {
  pc_span name; // Empty if it has none.
  bool is_private;
} header;

// custom = op-name word* symbol ...
static header read_header(pc_span op) {
  pc_span visibility = property_of(op, "sym_visibility = ");
  header found = {{"", 0}, visibility.length && !pc_span_is(visibility, "public")};
  if (*op.start == '"') {
    found.name = property_of(op, "sym_name = ");
    return found;
  }
  for (const char *at = op.start; *at == '"' || word_length(at); at += strspn(at, " ")) {
    pc_span word = name_at(at);
    found.is_private |= pc_span_is(word, "private") || pc_span_is(word, "nested");
    at = *at == '"' ? skip_string(at) : at + word.length;
    if (at[strspn(at, " ")] == '@')
      found.name = name_at(at + strspn(at, " ") + 1);
  }
  return found;
}

static void list_references(pc_arena *arena, pc_symbol_text *text, pc_span own_name) {
  pc_names *seen = NULL;
  for (const char *at = text->span.start; (at = strchr(at, '@')); at++) {
    pc_span name = name_at(at + 1);
    if ((name.length == own_name.length && !memcmp(name.start, own_name.start, name.length)) ||
        pc_names_get(seen, name))
      continue;
    pc_names_set(arena, &seen, name, at);
    PC_APPEND(arena, text->references, text->reference_count, name);
  }
}

static void add_symbol(splitter *state, int line, bool is_function) {
  pc_symbol_text *text = pc_names_get(state->texts, (pc_span){state->buffer, state->length});
  bool is_new = !text;
  if (is_new) {
    text = PC_NEW(state->arena, pc_symbol_text, 1);
    text->span =
        (pc_span){pc_arena_string(state->arena, state->buffer, state->length), state->length};
    pc_names_set(state->arena, &state->texts, text->span, text);
  }
  header found = read_header(text->span);
  if (is_new)
    list_references(state->arena, text, found.name);
  pc_scope *scope = state->innermost ? state->innermost->scope : NULL;
  pc_dumped_symbol *symbol = PC_NEW(state->arena, pc_dumped_symbol, 1);
  bool has_body = strchr(text->span.start, '%') || strstr(text->span.start, "return");
  *symbol = (pc_dumped_symbol){found.name,
                               text,
                               state->dump,
                               scope,
                               line,
                               is_function && has_body,
                               .is_private = found.is_private};
  PC_APPEND(state->arena, state->dump->symbols, state->dump->symbol_count, symbol);
  if (scope) {
    scope->has_public_function |= symbol->is_function && !symbol->is_private;
    pc_names_set(state->arena, &scope->symbols, symbol->name, symbol);
  }
}

static void open_a_scope(splitter *state, pc_span op_name) {
  open_scope *outer = state->innermost, *inner = PC_NEW(state->arena, open_scope, 1);
  header found = read_header((pc_span){state->buffer, state->length});
  bool is_module = pc_span_is(op_name, "module") || pc_span_is(op_name, "builtin.module");
  pc_span around = outer ? outer->scope->path : (pc_span){"", 0};
  size_t size = around.length + found.name.length + sizeof "-2147483648::";
  char *path = PC_NEW(state->arena, char, size);
  memcpy(path, around.start, around.length);
  if (found.name.length)
    snprintf(path + around.length, size - around.length, "@%.*s::", (int)found.name.length,
             found.name.start);
  else if (outer)
    snprintf(path + around.length, size - around.length,
             "%d::", is_module ? ++outer->unnamed_modules : 0);
  *inner = (open_scope){PC_NEW(state->arena, pc_scope, 1), .outer = outer};
  inner->scope->path = (pc_span){path, strlen(path)};
  inner->scope->is_public = is_module && !found.is_private && (!outer || outer->scope->is_public);
  state->innermost = inner;
  state->dump->root_scope = outer ? state->dump->root_scope : inner->scope;
  state->dumps->has_nested_scopes |= outer && is_module;
  state->dumps->has_executables |=
      !is_module && found.name.length && ends_with(op_name, "executable");
}

static void read_alias(splitter *state, const char *at) {
  pc_span name = {at, 1 + word_length(at + 1)};
  if (strncmp(at + name.length, " = ", 3) == 0 && strncmp(at + name.length, " = loc(", 7) != 0)
    pc_names_set(state->arena, &state->aliases, name, at + name.length + 3);
  next_line(state, strchrnul(at, '\n'));
}

// Reads a symbol whole; or of any other op, one line.
static void read_op(splitter *state, size_t indent) {
  pc_span op_name = name_at(state->at + indent);
  if (!state->dump->root.length) {
    state->dump->root = op_name;
    state->dump->is_generic = state->at[indent] == '"';
  }
  bool is_function = ends_with(op_name, ".func"), is_global = ends_with(op_name, ".global");
  int line = state->line;
  state->length = 0;
  state->depth = 0;
  take_line(state, indent);
  while ((is_function || is_global) && state->depth > 0 && state->at < state->end)
    take_line(state, indent);
  if (is_function || is_global) {
    state->dump->is_cut_short |= state->depth > 0;
    add_symbol(state, line, is_function);
  } else if (state->depth > 0) {
    open_a_scope(state, op_name);
  } else if (state->depth < 0 && state->innermost) {
    state->innermost = state->innermost->outer;
  }
}

static void split_dump(splitter *state, pc_dump *dump) {
  const pc_dump_section *section = &dump->section;
  state->dump = dump;
  state->aliases = NULL;
  state->innermost = NULL;
  state->at = section->text.start;
  state->end = state->at + section->text.length;
  state->line = (section->file.length ? 1 : section->line) + 1;
  while (state->at < state->end && (state->innermost || !dump->root.length)) {
    size_t indent = strspn(state->at, " \t");
    const char *start = state->at + indent;
    if (*start == '#' || *start == '!')
      read_alias(state, start);
    else if (*start == '\n' || *start == '/')
      next_line(state, strchrnul(start, '\n'));
    else
      read_op(state, indent);
  }
  dump->is_cut_short |= state->innermost || !dump->root.length;
}

void pc_split_log(const char *log, pc_dumps *dumps) {
  splitter state = {dumps, .arena = &dumps->arena};
  for (pc_dump_section section = {0}; pc_next_dump_section(log, &section);) {
    pc_dump *dump = PC_NEW(state.arena, pc_dump, 1);
    dump->section = section;
    dump->pass = (pc_span){section.pass.start, strcspn(section.pass.start, " \n")};
    dump->pass.length -= ends_with(dump->pass, ":");
    PC_APPEND(state.arena, dumps->items, dumps->count, dump);
    dumps->before_count += section.is_before;
    split_dump(&state, dump);
  }
}
