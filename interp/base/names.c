#include "interp/base/names.h"

#define uthash_malloc(size) pc_arena_allocate(arena, size, 1)
#define uthash_free(pointer, size) ((void)0)
#define HASH_FUNCTION HASH_FNV
#include <uthash.h>

struct pc_names {
  const void *item;
  UT_hash_handle hh;
};

bool pc_span_is(pc_span span, const char *text) {
  return strlen(text) == span.length && memcmp(span.start, text, span.length) == 0;
}

static pc_names *find(pc_names *names, pc_span name) {
  pc_names *entry;
  HASH_FIND(hh, names, name.start, (unsigned)name.length, entry);
  return entry;
}

void *pc_names_get(pc_names *names, pc_span name) {
  const pc_names *entry = find(names, name);
  return entry ? (void *)entry->item : NULL;
}

void pc_names_set(pc_arena *arena, pc_names **names, pc_span name, const void *item) {
  pc_names *entry = find(*names, name);
  if (!entry) {
    entry = PC_NEW(arena, pc_names, 1);
    HASH_ADD_KEYPTR(hh, *names, name.start, (unsigned)name.length, entry);
  }
  entry->item = item;
}
