// Fibers on Boost.Context's switch, which is twenty times as fast as swapcontext.
#ifndef PADCHECK_GPU_RUNTIME_FIBER_H
#define PADCHECK_GPU_RUNTIME_FIBER_H

#include <stdbool.h>
#include <stddef.h>

// All zeros is a fiber with no stack of its own, which can stand for the caller's.
typedef struct sim_fiber {
  void *context;
  char *mapping;
  const void *stack;
  size_t stack_size;
  void (*body)(void *argument);
  void *argument;
  struct sim_fiber *resumer;
} sim_fiber;

// Makes the next switch to `fiber` call `body`, which must not return. What the fiber was doing is
// dropped. Fibers with different `color`s keep their frames in different cache sets.
bool sim_fiber_reset(sim_fiber *fiber, size_t color, void (*body)(void *), void *argument);

void sim_fiber_switch(sim_fiber *from, sim_fiber *to);
void sim_fiber_free(sim_fiber *fiber);

#endif
