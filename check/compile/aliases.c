#include "check/compile/aliases.h"

#include "check/compile/lines.h"

#include <ctype.h>

enum { MAX_DEPTH = 64, MAX_EXPANDED_BYTES = 1 << 28 };

static size_t name_length(const char *at, const char *end) {
  const char *next = at + 1;
  while (next < end && (isalnum((unsigned char)*next) || *next == '_' || *next == '.'))
    next++;
  return (size_t)(next - at);
}

// A value goes on over indented lines, and the one that closes its brackets.
pc_names *pc_find_aliases(pc_arena *arena, pc_span dump) {
  pc_names *aliases = NULL;
  pc_span *value = NULL;
  PC_FOR_EACH_LINE(line, dump) {
    const char *end = pc_span_end(line);
    pc_span name = {line.start, name_length(line.start, end)};
    if (strchr("#!", *line.start) && name.length + 3 < line.length &&
        memcmp(pc_span_end(name), " = ", 3) == 0) {
      value = PC_NEW(arena, pc_span, 1);
      value->start = pc_span_end(name) + 3;
      pc_names_set(arena, &aliases, name, value);
    } else if (!strchr(" ]", *line.start)) {
      value = NULL;
    }
    if (value)
      value->length = (size_t)(end - value->start);
  }
  return aliases;
}

typedef struct expansion {
  pc_arena *arena;
  pc_names *aliases;
  char *text; // Null while measuring.
  size_t length, work;
} expansion;

static void expand(expansion *out, pc_span text, int depth) {
  out->work += text.length + 1;
  if (depth > MAX_DEPTH || out->work > MAX_EXPANDED_BYTES)
    pc_arena_give_up(out->arena, PC_FAIL(pc_arena_diag(out->arena), PC_LIMIT,
                                         "a dump's aliases nest more than %d deep, or stand for "
                                         "more than %d MiB",
                                         MAX_DEPTH, MAX_EXPANDED_BYTES >> 20));
  for (const char *at = text.start, *end = pc_span_end(text); at < end;) {
    pc_span name = {at, *at == '#' || *at == '!' ? name_length(at, end) : 1};
    const pc_span *value = name.length > 1 ? pc_names_get(out->aliases, name) : NULL;
    at += name.length;
    if (value) {
      expand(out, *value, depth + 1);
      continue;
    }
    if (out->text)
      memcpy(out->text + out->length, depth && *name.start == '\n' ? " " : name.start, name.length);
    out->length += name.length;
  }
}

pc_span pc_expand_aliases(pc_arena *arena, pc_names *aliases, pc_span text) {
  if (!aliases)
    return text;
  expansion measured = {.arena = arena, .aliases = aliases};
  expand(&measured, text, 0);
  expansion out = {arena, aliases, .text = PC_NEW(arena, char, measured.length + 1)};
  expand(&out, text, 0);
  return (pc_span){out.text, out.length};
}
