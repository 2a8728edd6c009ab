// Backends that fail at random lead the search through drafts that no real fault would.
#include "fuzz/shrink/shrink.h"
#include "tests/support/programs.h"

SUITE(moves);

enum { CASES = 60, MOST_RUNS = 250 };

typedef struct fickle {
  pc_random random;
  int failing_percent;
  bool has_failed;
} fickle;

// A draft that it declines is no failure.
static pc_status answer(fickle *state, pc_diag *reason) {
  bool fails = !state->has_failed || pc_chance(&state->random, state->failing_percent);
  state->has_failed = true;
  return PC_FAIL(reason, fails ? PC_WRONG : PC_UNSUPPORTED, "on a whim");
}

#define ENTRY(name, letter, descriptor, ...)                                                       \
  static pc_status fickle_##name(void *state, const descriptor *op, pc_diag *reason) {             \
    (void)op;                                                                                      \
    return answer(state, reason);                                                                  \
  }
PC_OP_ENTRIES(ENTRY)
#undef ENTRY

// The elements of the shrunk case's results.
static int64_t shrink_case(int index, pc_family family, int failing_percent, int most_runs) {
  fickle state = {pc_random_for(9, (uint64_t)index), failing_percent, false};
  pc_backend backend = {PC_BACKEND_VERSION, "fickle", "nothing", &state,
#define ENTRY(name, ...) .name = fickle_##name,
                        PC_OP_ENTRIES(ENTRY)
#undef ENTRY
  };
  pc_subject subject = pc_backend_subject(&backend, NULL);
  pc_trial failed, *smallest;
  pc_recipe recipe = {1U << family, .elements = 200};
  CHECK_OK(pc_trial_draw(&failed, &subject, &recipe, 4, index, NULL, &diag));
  test_subject = program_text(failed.generated.program, PC_CUSTOM_SYNTAX);
  CHECK_EQUAL(failed.verdict.failure, PC_KERNEL_FAULT);
  state.has_failed = false;
  CHECK_OK(
      pc_shrink_trial(&(pc_shrink){&subject, .most_runs = most_runs}, &failed, &smallest, &diag));
  CHECK(smallest && smallest->verdict.failure == PC_KERNEL_FAULT);

  pc_program *reread = parse_program(program_text(smallest->generated.program, PC_CUSTOM_SYNTAX));
  pc_tensors outputs = run_function(main_function(reread), NULL, &smallest->generated.inputs, NULL);
  check_same_tensors(&outputs, &smallest->reference.outputs);
  int64_t elements = pc_tensors_count(&outputs);
  pc_tensors_release(&outputs);
  pc_program_free(reread);
  pc_trial_free(smallest);
  pc_trial_release(&failed);
  return elements;
}

static void check_family(pc_family family) {
  for (int index = 0; index < CASES; index++) {
    shrink_case(index, family, index % 2 ? 3 : 20, MOST_RUNS);
    int64_t elements = shrink_case(index, family, 100, 10 * MOST_RUNS);
    CHECK_THAT(elements <= 1, "case %d keeps %" PRId64 " elements, though anything fails", index,
               elements);
  }
}

Test(moves, im2col) { check_family(PC_FAMILY_IM2COL); }
Test(moves, pad) { check_family(PC_FAMILY_PAD); }
Test(moves, transfers) { check_family(PC_FAMILY_TRANSFER); }
Test(moves, convolutions) { check_family(PC_FAMILY_CONV); }
