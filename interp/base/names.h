// A map from names to pointers, in an arena. A null map is empty. Names are not copied.
#ifndef PADCHECK_INTERP_BASE_NAMES_H
#define PADCHECK_INTERP_BASE_NAMES_H

#include "interp/base/arena.h"

typedef struct pc_span {
  const char *start;
  size_t length;
} pc_span;

// Arguments for "%.*s", cut short so that a long name cannot crowd out the message.
#define PC_SPAN_ARGS(span) (int)((span).length < 80 ? (span).length : 80), (span).start

bool pc_span_is(pc_span span, const char *text);

typedef struct pc_names pc_names;

// Null if the name is absent.
void *pc_names_get(pc_names *names, pc_span name);
void pc_names_set(pc_arena *arena, pc_names **names, pc_span name, const void *item);

#endif
