// The stacks on which simulated threads take turns.
#ifndef PADCHECK_GPU_KERNELS_SIM_FIBER_H
#define PADCHECK_GPU_KERNELS_SIM_FIBER_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SIM_HAS_ASAN
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define SIM_HAS_ASAN
#endif

// Most turns are shorter than a call of Boost.Context's switch, which saves the floating-point
// modes and leaves the processor mispredicting returns. So on x86-64 the switch is inline.
#if defined(__x86_64__) && !defined(SIM_HAS_ASAN) && !defined(__APX_F__) && !defined(__AVX512F__)
#define SIM_SWITCHES_INLINE 1
#else
#define SIM_SWITCHES_INLINE 0
#endif

// All zeros is a fiber with no stack of its own, which can stand for the caller's.
typedef struct sim_fiber {
  void *context;
  void *frame, *resume_at; // For the inline switch, whose `context` is the stack pointer.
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

void sim_fiber_free(sim_fiber *fiber);

#if SIM_SWITCHES_INLINE
// Every other register is declared lost, so the compiler saves just those that are live.
static inline __attribute__((always_inline)) void sim_fiber_switch(sim_fiber *from, sim_fiber *to) {
  __asm__ volatile("lea 1f(%%rip), %%rax\n"
                   "mov %%rsp, 0(%0)\n"
                   "mov %%rbp, 8(%0)\n"
                   "mov %%rax, 16(%0)\n"
                   "mov 0(%1), %%rsp\n"
                   "mov 8(%1), %%rbp\n"
                   "jmp *16(%1)\n"
                   "1:"
                   : "+S"(from), "+D"(to)
                   :
                   : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
                     "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                     "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
}
#else
void sim_fiber_switch(sim_fiber *from, sim_fiber *to);
#endif

#endif
