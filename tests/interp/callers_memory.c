#include "tests/interp/callers_memory.h"

#include "interp/exec/run.h"
#include "interp/tensor/lazy.h"
#include "tests/interp/definitions.h"
#include "tests/support/instruction_sets.h"

enum { MOST_ELEMENTS_TRIED = 400 };

// Whatever the candidate, the output must be the right one.
static bool is_borrowed(const pc_function *function, const pc_tensors *inputs,
                        const pc_tensor *candidate, const pc_tensor *expected, size_t bytes) {
  pc_tensor output;
  CHECK_OK(pc_run_with(function, NULL, inputs->items, inputs->count,
                       &(pc_run_options){.candidates = candidate}, &output, NULL, &diag));
  CHECK(memcmp(output.view.data, expected->view.data, bytes) == 0);
  bool borrows = output.view.data == candidate->view.data;
  pc_tensor_release(&output);
  return borrows;
}

// A large result may be left to be made while it is written.
static void check_lazy_result(const pc_function *function, const pc_tensors *inputs,
                              const pc_tensor *expected, size_t bytes) {
  pc_lazy_tensor *lazy = NULL;
  pc_tensor output;
  CHECK_OK(pc_run_with(function, NULL, inputs->items, inputs->count,
                       &(pc_run_options){.lazy = &lazy, .lazy_count = 1}, &output, NULL, &diag));
  CHECK(lazy || bytes < LARGE_BYTES);
  if (lazy) {
    char *written;
    size_t length;
    FILE *stream = open_memstream(&written, &length);
    CHECK(stream && pc_lazy_tensor_write(lazy, stream) && fclose(stream) == 0);
    CHECK(length == bytes && memcmp(written, expected->view.data, bytes) == 0);
    free(written);
  }
  pc_lazy_tensor_free(lazy);
  pc_tensor_release(&output);
}

static int check_defined_result(pc_random *random, const pc_function *function,
                                const pc_tensors *inputs, const pc_tensor *expected) {
  int64_t count = pc_tensor_count(expected), size = (int64_t)pc_dtype_size(expected->view.dtype);
  size_t bytes = (size_t)(count * size);
  // Exactly as large as it has to be, so that ASan sees a move that goes too far.
  uint8_t *memory = malloc(bytes);
  CHECK(memory);
  for (size_t i = 0; i < bytes; i++)
    memory[i] = (uint8_t) ~((const uint8_t *)expected->view.data)[i];
  pc_tensor candidate = {.view = expected->view};
  candidate.view.data = memory;
  CHECK_OK(
      pc_run_to(function, NULL, inputs->items, inputs->count, &candidate.view, 1, NULL, &diag));
  CHECK(memcmp(memory, expected->view.data, bytes) == 0);
  CHECK(is_borrowed(function, inputs, &candidate, expected, bytes));
  check_lazy_result(function, inputs, expected, bytes);

  int tries = (int)(count <= MOST_ELEMENTS_TRIED ? count : MOST_ELEMENTS_TRIED / 10);
  for (int i = 0; i < tries; i++) {
    int64_t element = tries == count ? i : pc_between(random, 0, count - 1);
    int64_t bit = element * size * 8 + pc_between(random, 0, size * 8 - 1);
    memory[bit / 8] ^= (uint8_t)(1 << bit % 8);
    CHECK_THAT(!is_borrowed(function, inputs, &candidate, expected, bytes),
               "element %" PRId64 " is wrong, but the candidate passed", element);
    memory[bit / 8] ^= (uint8_t)(1 << bit % 8);
  }
  free(memory);
  return tries;
}

static _Atomic int64_t tiles_moved[3];
static int watched_place;

static void count_tiles(pc_gather_operands *data, const pc_tile_row *tiles) {
  tiles_moved[watched_place] += tiles->row.count;
  pc_runnable_kernels(watched_place)->move_tiles(data, tiles);
}

// Shuffles are made to seem cheap, so that they are used wherever they can be.
static void watch_tiles(int place) {
  static pc_kernels watched;
  watched = *pc_runnable_kernels(watched_place = place);
  watched.move_tiles = count_tiles;
  watched.shuffle_cost = 1;
  pc_use_kernels(&watched);
}

int64_t fewest_tiles_moved(void) {
  int64_t fewest = INT64_MAX;
  for (int place = 0; pc_runnable_kernels(place); place++)
    fewest = pc_min(fewest, tiles_moved[place]);
  return fewest;
}

int check_callers_memory(pc_random *random, const char *text, const pc_tensors *inputs) {
  for (int i = 0; i < inputs->count; i++)
    if (pc_tensor_may_be_undefined(&inputs->items[i]))
      return 0;
  pc_program *program = parse_program(text);
  const pc_function *function = main_function(program);
  pc_tensors outputs;
  int tries = 0;
  if (pc_run_into(function, NULL, inputs, &outputs, NULL, &diag) == PC_OK &&
      pc_tensor_count(outputs.items) > 0) {
    FOR_EACH_INSTRUCTION_SET() {
      watch_tiles(set_place);
      tries = check_defined_result(random, function, inputs, outputs.items);
    }
  }
  pc_tensors_release(&outputs);
  pc_program_free(program);
  return tries;
}
