// Two functions are a pair if they have the same name in modules of the same names. Where that
// leaves several, they go in order. A function that has moved is found by its name alone, if no
// other has that name.
#include "check/diff/pairs.h"

#include "interp/base/names.h"

#include <stdio.h>

typedef struct namesakes {
  const pc_function **items;
  int count, taken;
} namesakes;

typedef struct pairing {
  pc_program *program;
  const pc_program *copy;
  const char *name;
  pc_pairs *pairs;
  pc_names *own_names, *copy_names, *copy_paths; // Of namesakes.
  pc_names *callees, *public_modules;            // Sets, by the bytes of a pointer and of a number.
} pairing;

static pc_span name_of(const pc_function *function) {
  return (pc_span){function->name, strlen(function->name)};
}

static pc_span path_of(pc_arena *arena, const pc_function *function) {
  const char *scope = function->scope ? function->scope : "";
  size_t size = strlen(scope) + strlen(function->name) + 1;
  char *path = PC_NEW(arena, char, size);
  return (pc_span){path, (size_t)snprintf(path, size, "%s%s", scope, function->name)};
}

static void add_namesake(pc_arena *arena, pc_names **names, pc_span key,
                         const pc_function *function) {
  namesakes *list = pc_names_get(*names, key);
  if (!list)
    pc_names_set(arena, names, key, list = PC_NEW(arena, namesakes, 1));
  PC_APPEND(arena, list->items, list->count, function);
}

static pc_span address_key(const pc_function *const *function) {
  return (pc_span){(const char *)function, sizeof(const pc_function *)};
}

static pc_span module_key(const pc_function *function) {
  return (pc_span){(const char *)&function->module, sizeof function->module};
}

static void index_program(pairing *state) {
  pc_arena *arena = &state->program->arena;
  for (int i = 0; i < state->program->function_count; i++) {
    const pc_function *function = state->program->functions[i];
    if (function->is_declaration)
      continue;
    add_namesake(arena, &state->own_names, name_of(function), function);
    if (!function->is_private)
      pc_names_set(arena, &state->public_modules, module_key(function), function);
    if (function->body)
      PC_WALK (op, function->body)
        if (op->callee && op->callee != function)
          pc_names_set(arena, &state->callees, address_key(&op->callee), op);
  }
  for (int i = 0; state->copy && i < state->copy->function_count; i++) {
    const pc_function *function = state->copy->functions[i];
    if (function->is_declaration)
      continue;
    add_namesake(arena, &state->copy_names, name_of(function), function);
    add_namesake(arena, &state->copy_paths, path_of(arena, function), function);
  }
}

bool pc_has_lowered(const pc_program *program, const char *name) {
  const char *text = program->source.text;
  size_t length = strlen(name);
  for (const char *at = text; (at = strstr(at, ".func ")); at++) {
    const char *end = strchrnul(at, '\n'), *symbol = memchr(at, '@', (size_t)(end - at));
    bool is_read = at - text >= 4 && (!strncmp(at - 4, "func", 4) || !strncmp(at - 4, "util", 4));
    if (symbol && !is_read && strncmp(symbol + 1, name, length) == 0 && symbol[length + 1] == '(')
      return memchr(symbol, '{', (size_t)(end - symbol));
  }
  return false;
}

static const pc_function *take_counterpart(pairing *state, const pc_function *function) {
  namesakes *same = pc_names_get(state->copy_paths, path_of(&state->program->arena, function));
  if (same)
    return same->taken < same->count ? same->items[same->taken++] : NULL;
  const namesakes *own = pc_names_get(state->own_names, name_of(function)),
                  *moved = pc_names_get(state->copy_names, name_of(function));
  return moved && own && moved->count == 1 && own->count == 1 ? moved->items[0] : NULL;
}

static void pair_all(void *context) {
  pairing *state = context;
  index_program(state);
  for (int i = 0; i < state->program->function_count; i++) {
    const pc_function *function = state->program->functions[i];
    if (function->is_declaration)
      continue;
    pc_pair pair = {function, .other = take_counterpart(state, function)};
    if (state->name ? strcmp(function->name, state->name) != 0
                    : function->is_private && pc_names_get(state->callees, address_key(&function)))
      continue;
    pair.is_dead = !state->name && function->is_private &&
                   pc_names_get(state->public_modules, module_key(function));
    PC_APPEND(&state->program->arena, state->pairs->items, state->pairs->count, pair);
  }
}

pc_status pc_pair_functions(pc_program *program, const pc_program *copy, const char *name,
                            pc_pairs *pairs, pc_diag *diag) {
  *pairs = (pc_pairs){0};
  pairing state = {program, copy, name ? name + (*name == '@') : NULL, .pairs = pairs};
  return pc_arena_guard(&program->arena, pair_all, &state, diag);
}
