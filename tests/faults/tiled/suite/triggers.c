// Every fault is one: on its trigger the kernel is right without it, and wrong with it.
#include "tests/faults/tiled/suite/naive.h"
#include "tests/support/check.h"

SUITE(triggers);

enum { SOLVE = 1, BOTH = 2 };

static const struct {
  const char *name;
  int faces;
  trigger problem;
} faults[TILED_FAULT_COUNT] = {
#define FAULT(name, class, set, faces, what, ...) [name] = {#name, faces, {__VA_ARGS__}},
#include "tests/faults/tiled/faults.def"
#undef FAULT
};

// Faults of class N need earlier calls: one that dirties the workspace, and a similar problem.
static int64_t wrong_with(tiled_fault fault, trigger problem, bool accumulates) {
  tiled_kernel *kernel = tiled_create(fault);
  CHECK(kernel);
  count_wrong(kernel, (trigger){.channels = 2048, .bias = true, .data = INFINITIES}, false);
  if (problem.dilation > 1) {
    trigger similar = problem;
    similar.dilation = 1;
    count_wrong(kernel, similar, accumulates);
  }
  int64_t wrong = count_wrong(kernel, problem, accumulates);
  tiled_destroy(kernel);
  return wrong;
}

Test(triggers, show_their_faults) {
  for (tiled_fault fault = NO_FAULT + 1; fault < TILED_FAULT_COUNT; fault++) {
    trigger problem = faults[fault].problem;
    CHECK(problem.channels % 8 == 0 && problem.filters % 8 == 0);
    for (int face = 0; face < faults[fault].faces; face++) {
      test_subject = text_of("%s, %s", faults[fault].name, face ? "accumulating" : "overwriting");
      CHECK_EQUAL(wrong_with(NO_FAULT, problem, face), 0);
      CHECK(wrong_with(fault, problem, face) > 0);
    }
  }
}

// Else the triggers would show nothing about sizes.
Test(triggers, are_needed_for_class_l) {
  const trigger small = {.batch = 2, .size = {5, 4}, .window = {3, 2}, .padding = 1, .bias = true};
  enum { L, M, N };
#define FAULT(name, class, ...) [name] = (class),
  static const int classes[TILED_FAULT_COUNT] = {
#include "tests/faults/tiled/faults.def"
  };
#undef FAULT
  for (tiled_fault fault = NO_FAULT + 1; fault < TILED_FAULT_COUNT; fault++) {
    test_subject = faults[fault].name;
    if (classes[fault] == L)
      CHECK_EQUAL(wrong_with(fault, small, false), 0);
  }
}
