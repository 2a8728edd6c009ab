#include "gpu/runtime/fiber.h"

#include <sys/mman.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ASAN
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define HAS_ASAN
#endif

#ifdef HAS_ASAN
#include <sanitizer/asan_interface.h>
#define START_SWITCH __sanitizer_start_switch_fiber
#define FINISH_SWITCH __sanitizer_finish_switch_fiber
#define FORGET_FRAMES __asan_unpoison_memory_region
#else
#define START_SWITCH(saved, stack, size) ((void)(saved))
#define FINISH_SWITCH(saved, stack, size) ((void)(saved))
#define FORGET_FRAMES(stack, size) ((void)(stack))
#endif

// Only touched pages are backed, so there is room for unoptimized and instrumented frames.
#define STACK_BYTES ((size_t)512 * 1024)
#define GUARD_BYTES ((size_t)64 * 1024)
#define COLOR_BYTES 576
#define COLORS 64

// Boost's header is C++, but these two functions have C linkage.
typedef struct transfer {
  void *context, *data;
} transfer;
transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *stack_top, size_t size, void (*entry)(transfer));

static sim_fiber *arrive(transfer arrival, void *saved_frames) {
  sim_fiber *self = arrival.data;
  FINISH_SWITCH(saved_frames, &self->resumer->stack, &self->resumer->stack_size);
  self->resumer->context = arrival.context;
  return self;
}

static void enter(transfer arrival) {
  sim_fiber *self = arrive(arrival, NULL);
  self->body(self->argument);
}

bool sim_fiber_reset(sim_fiber *fiber, size_t color, void (*body)(void *), void *argument) {
  if (!fiber->mapping) {
    char *mapping = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
      return false;
    if (mprotect(mapping, GUARD_BYTES, PROT_NONE) != 0) {
      munmap(mapping, GUARD_BYTES + STACK_BYTES);
      return false;
    }
    fiber->mapping = mapping;
  } else {
    FORGET_FRAMES(fiber->stack, STACK_BYTES);
  }
  char *stack = fiber->mapping + GUARD_BYTES;
  fiber->stack = stack;
  fiber->stack_size = STACK_BYTES - color % COLORS * COLOR_BYTES;
  fiber->context = make_fcontext(stack + fiber->stack_size, fiber->stack_size, enter);
  fiber->body = body;
  fiber->argument = argument;
  return true;
}

void sim_fiber_switch(sim_fiber *from, sim_fiber *to) {
  void *saved_frames = NULL;
  to->resumer = from;
  START_SWITCH(&saved_frames, to->stack, to->stack_size);
  transfer arrival = jump_fcontext(to->context, to);
  arrive(arrival, saved_frames);
}

void sim_fiber_free(sim_fiber *fiber) {
  if (!fiber->mapping)
    return;
  FORGET_FRAMES(fiber->stack, STACK_BYTES);
  munmap(fiber->mapping, GUARD_BYTES + STACK_BYTES);
  fiber->mapping = NULL;
}
