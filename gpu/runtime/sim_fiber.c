#include "gpu/kernels/sim_fiber.h"

#include <sys/mman.h>

#ifdef SIM_HAS_ASAN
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

#if SIM_SWITCHES_INLINE
_Static_assert(offsetof(sim_fiber, frame) == 8 && offsetof(sim_fiber, resume_at) == 16,
               "the switch has these offsets");

// The switch leaves the fiber in the register of the first argument.
static void enter(sim_fiber *self) { self->body(self->argument); }

static void start_context(sim_fiber *fiber, char *stack_top) {
  void **return_address = (void **)stack_top - 1;
  *return_address = fiber->frame = NULL;
  fiber->context = (void *)return_address;
  fiber->resume_at = (void *)enter;
}
#else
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

static void start_context(sim_fiber *fiber, char *stack_top) {
  fiber->context = make_fcontext(stack_top, fiber->stack_size, enter);
}

void sim_fiber_switch(sim_fiber *from, sim_fiber *to) {
  void *saved_frames = NULL;
  to->resumer = from;
  START_SWITCH(&saved_frames, to->stack, to->stack_size);
  transfer arrival = jump_fcontext(to->context, to);
  arrive(arrival, saved_frames);
}
#endif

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
  start_context(fiber, stack + fiber->stack_size);
  fiber->body = body;
  fiber->argument = argument;
  return true;
}

void sim_fiber_free(sim_fiber *fiber) {
  if (!fiber->mapping)
    return;
  FORGET_FRAMES(fiber->stack, STACK_BYTES);
  munmap(fiber->mapping, GUARD_BYTES + STACK_BYTES);
  fiber->mapping = NULL;
}
