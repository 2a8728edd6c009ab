// What IREE really emits, as it is and with faults planted in it.
#include "tests/simt/support.h"

SUITE(dumps);

typedef struct dump {
  const char *source, *target;
  int workgroups, threads, lanes;
} dump;

static const dump dumps[] = {
    {"weights", "gfx942", 3, 256, 64}, {"weights", "sm_80", 3, 256, 32},
    {"forward", "gfx950", 3, 128, 64}, {"forward", "gfx1100", 3, 64, 32},
    {"forward", "gfx1201", 3, 64, 32},
};

static const char *text_of_dump(const dump *which) {
  return file_text(
      text_of(SOURCE_FOLDER "/tests/simt/dumps/%s-%s.mlir", which->source, which->target));
}

// PC_WRONG if the kernel runs and its result is not the source's.
static pc_status judge(const dump *which, const char *kernel) {
  pc_program *source =
      parse_program(file_text(text_of(SOURCE_FOLDER "/tests/simt/dumps/%s.mlir", which->source)));
  pc_tensors inputs = draw_buffers(main_function(source), 1), actual;
  pc_tensors expected = run_function(main_function(source), NULL, &inputs, NULL);
  pc_status status =
      launch_text(kernel, GRID(which->workgroups, which->threads, which->lanes), &inputs, &actual);
  const pc_tensor *result = &actual.items[actual.count - 1];
  for (int64_t i = 0; status == PC_OK && i < pc_tensor_count(result); i++) {
    pc_scalar element = pc_tensor_get(result, i);
    if (element.is_undefined ||
        element.bits != pc_tensor_get(&expected.items[actual.count - 1], i).bits)
      status = PC_WRONG;
  }
  pc_tensors_release(&inputs);
  pc_tensors_release(&actual);
  pc_tensors_release(&expected);
  pc_program_free(source);
  return status;
}

static const char *line_with(const char *text, const char *part) {
  const char *at = strstr(text, part);
  CHECK_THAT(at, "no line has '%s'", part);
  while (at > text && at[-1] != '\n')
    at--;
  return at;
}

static const char *after_line(const char *line) { return strchr(line, '\n') + 1; }

static const char *spliced(const char *text, const char *begin, const char *end, const char *part) {
  return text_of("%.*s%s%s", (int)(begin - text), text, part, end);
}

Test(dumps, each_target_agrees_with_its_source) {
  for (const dump *which = dumps; which < dumps + PC_COUNT_OF(dumps); which++)
    CHECK_OK(judge(which, text_of_dump(which)));
}

// The last barrier is followed by no access, and is not needed.
Test(dumps, a_dropped_barrier_is_a_race) {
  for (const dump *which = dumps; which < dumps + PC_COUNT_OF(dumps); which++) {
    const char *text = text_of_dump(which), *line = line_with(text, "gpu.barrier");
    for (; strstr(after_line(line), "gpu.barrier");
         line = line_with(after_line(line), "gpu.barrier"))
      CHECK_FAILS(judge(which, spliced(text, line, after_line(line), "")), PC_UNDEFINED,
                  "a race on");
    CHECK_OK(judge(which, spliced(text, line, after_line(line), "")));
  }
}

// The first store of the next tile moves up, past the barrier that waits for this tile's readers.
Test(dumps, a_shared_buffer_that_is_reused_too_early_is_a_race) {
  for (const dump *which = dumps; which < dumps + PC_COUNT_OF(dumps); which++) {
    const char *text = text_of_dump(which), *barrier = line_with(text, "gpu.barrier"), *store;
    for (;; barrier = line_with(after_line(barrier), "gpu.barrier")) {
      store = line_with(barrier, "vector.store");
      if (store < line_with(after_line(barrier), "gpu.barrier"))
        break;
    }
    const char *moved = spliced(text, after_line(store), after_line(store), "gpu.barrier\n");
    moved = spliced(moved, moved + (barrier - text), moved + (after_line(barrier) - text), "");
    CHECK_FAILS(judge(which, moved), PC_UNDEFINED, "writes it here, and thread");
  }
}

// Lanes 0 and 1 trade their parts of A, in the first matrix instruction.
Test(dumps, two_swapped_lanes_give_a_wrong_result) {
  for (const dump *which = dumps; which < dumps + PC_COUNT_OF(dumps); which++) {
    const char *text = text_of_dump(which);
    const char *line = line_with(text, strstr(text, "amdgpu.mfma") ? "amdgpu.mfma" : "mma");
    const char *operand = strchr(strchr(line, '='), '%'), *end = operand + strcspn(operand, " ,");
    const char *type = strstr(line, "vector<");
    const char *swap =
        text_of("%%lane = gpu.lane_id %%two = arith.constant 2 : index\n"
                "%%swaps = arith.cmpi ult, %%lane, %%two : index\n"
                "%%step = arith.extui %%swaps : i1 to i32\n"
                "%%all = arith.constant %d : i32\n"
                "%%swapped, %%valid = gpu.shuffle xor %.*s, %%step, %%all : %.*s>\n",
                which->lanes, (int)(end - operand), operand, (int)strcspn(type, ">"), type);
    const char *changed = spliced(text, operand, end, "%swapped");
    changed = spliced(changed, changed + (line - text), changed + (line - text), swap);
    CHECK_EQUAL(judge(which, changed), PC_WRONG);
    CHECK_OK(judge(which,
                   replaced(changed, "constant 2 : index\n%swaps", "constant 0 : index\n%swaps")));
  }
}

// The sum has 289 terms, and the last tile of 16 is masked.
Test(dumps, a_mask_bound_that_is_off_by_one_is_caught) {
  for (const dump *which = dumps; which < dumps + 2; which++)
    CHECK_EQUAL(judge(which, replaced(text_of_dump(which), "constant 289 ", "constant 288 ")),
                PC_WRONG);
  CHECK_FAILS(judge(&dumps[1], replaced(text_of_dump(&dumps[1]), "constant 289 ", "constant 290 ")),
              PC_UNDEFINED, "is out of bounds");
}
