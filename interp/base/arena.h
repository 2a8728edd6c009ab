// Memory that is freed all at once. Code that owns nothing but arena memory runs under
// pc_arena_guard() and may give up from any depth, so it need not check each allocation.
#ifndef PADCHECK_INTERP_BASE_ARENA_H
#define PADCHECK_INTERP_BASE_ARENA_H

#include "interp/base/diag.h"

// A zeroed arena is empty.
typedef struct pc_arena {
  struct pc_arena_chunk *chunks;
  char *cursor;
  size_t room;
  size_t size, counted; // All chunks' bytes, and those that count against the memory limit.
  struct pc_arena_trap *trap;
} pc_arena;

void pc_arena_free(pc_arena *arena);

// Calls body(context). The result is PC_OK unless it gave up. Guards nest.
pc_status pc_arena_guard(pc_arena *arena, void (*body)(void *), void *context, pc_diag *diag);

// The rest is valid only under a guard.

// The innermost guard's diagnostic, to fill before giving up.
pc_diag *pc_arena_diag(const pc_arena *arena);
_Noreturn void pc_arena_give_up(const pc_arena *arena, pc_status status);

// Zeroed memory; gives up when there is none.
void *pc_arena_allocate(pc_arena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull));
#define PC_NEW(arena, type, count) ((type *)pc_arena_allocate(arena, (size_t)(count), sizeof(type)))

char *pc_arena_string(pc_arena *arena, const char *text, size_t length);

// Makes room for one more item in an array that only this function has ever sized.
void *pc_arena_grow(pc_arena *arena, void *items, int count, size_t size)
    __attribute__((returns_nonnull));
#define PC_APPEND(arena, items, count, item)                                                       \
  do {                                                                                             \
    __typeof__(*(items)) pc_appended = (item);                                                     \
    (items) = pc_arena_grow(arena, (void *)(items), count, sizeof(__typeof__(pc_appended)));       \
    (items)[(count)++] = pc_appended;                                                              \
  } while (0)

#endif
