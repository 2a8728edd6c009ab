#include "interp/base/arena.h"

#include "interp/base/limits.h"

#include <sanitizer/asan_interface.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

// The gap after each allocation lets ASan see an overrun into the next. Backends get constants
// where they lie, so with less alignment their class of view would depend on the size of structs.
enum { CHUNK_BYTES = 32 << 10, ALIGNMENT = 16, GAP = 8, FIRST_CAPACITY = 4, UNCOUNTED = 1 << 20 };

struct pc_arena_chunk {
  struct pc_arena_chunk *next;
  _Alignas(ALIGNMENT) char bytes[];
};

struct pc_arena_trap {
  jmp_buf target;
  pc_diag *diag;
  volatile pc_status status;
};

void pc_arena_free(pc_arena *arena) {
  for (struct pc_arena_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  if (arena->counted)
    pc_uncount_memory(arena->counted);
  *arena = (pc_arena){0};
}

pc_status pc_arena_guard(pc_arena *arena, void (*body)(void *), void *context, pc_diag *diag) {
  struct pc_arena_trap trap, *outer = arena->trap;
  trap.diag = diag;
  trap.status = PC_OK;
  arena->trap = &trap;
  if (setjmp(trap.target) == 0)
    body(context);
  arena->trap = outer;
  return trap.status;
}

pc_diag *pc_arena_diag(const pc_arena *arena) { return arena->trap->diag; }

void pc_arena_give_up(const pc_arena *arena, pc_status status) {
  arena->trap->status = status;
  longjmp(arena->trap->target, 1);
}

void *pc_arena_allocate(pc_arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
    pc_arena_give_up(arena, PC_OUT_OF_MEMORY(pc_arena_diag(arena)));
  size_t taken = (bytes + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (taken > arena->room) {
    size_t room = taken > CHUNK_BYTES ? taken : CHUNK_BYTES;
    if (arena->size + room > UNCOUNTED) {
      if (pc_count_memory(room, pc_arena_diag(arena)) != PC_OK)
        pc_arena_give_up(arena, PC_LIMIT);
      arena->counted += room;
    }
    arena->size += room;
    struct pc_arena_chunk *chunk = malloc(sizeof *chunk + room);
    if (!chunk)
      pc_arena_give_up(arena, PC_OUT_OF_MEMORY(pc_arena_diag(arena)));
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->cursor = chunk->bytes;
    arena->room = room;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, room);
  }
  char *memory = arena->cursor;
  arena->cursor += taken;
  arena->room -= taken;
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return memset(memory, 0, bytes);
}

char *pc_arena_string(pc_arena *arena, const char *text, size_t length) {
  return memcpy(pc_arena_allocate(arena, length + 1, 1), text, length);
}

void *pc_arena_grow(pc_arena *arena, void *items, int count, size_t size) {
  if (count == 0)
    return pc_arena_allocate(arena, FIRST_CAPACITY, size);
  // Capacities are powers of two, so the count alone says when the array is full.
  if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
    return items;
  return memcpy(pc_arena_allocate(arena, 2 * (size_t)count, size), items, (size_t)count * size);
}
