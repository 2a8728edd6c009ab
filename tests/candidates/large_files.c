// Files that are large enough to be mapped, and files that only say so.
#include "check/inputs/fill.h"
#include "interp/tensor/tensor_file.h"
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(large_files);

enum { BYTES = PC_BYTES_WORTH_MAPPING, ROWS = 2, COLUMNS = BYTES / 4 / ROWS };
static const pc_view like = {.dtype = PC_I32, .rank = 2, .shape = {ROWS, COLUMNS}};

static pc_tensor counting_tensor(void) {
  pc_tensor tensor;
  CHECK_OK(pc_tensor_create_like(&like, &tensor, &diag));
  pc_fill(&(pc_filler){.style = PC_FILL_COUNTING}, &tensor.view);
  return tensor;
}

static bool is_mapped(const char *name) { return strstr(file_text("/proc/self/maps"), name); }

Test(large_files, they_are_mapped_until_released_and_never_written) {
  pc_tensor saved = counting_tensor(), loaded;
  for (int is_npy = 0; is_npy < 2; is_npy++) {
    const char *path = is_npy ? "large.npy" : "large.bin";
    CHECK_OK(pc_tensor_save(&saved, path, &diag));
    for (int round = 0; round < 2; round++) {
      CHECK_OK(is_npy ? pc_npy_load(path, PC_I32, &loaded, &diag)
                      : pc_raw_load(path, &like, &loaded, &diag));
      CHECK(is_mapped(path) && memcmp(loaded.view.data, saved.view.data, BYTES) == 0);
      CHECK_OK(pc_tensor_set(&loaded, 0, (pc_scalar){0}, &diag));
      pc_tensor_release(&loaded);
      CHECK(!is_mapped(path));
    }
  }
  pc_tensor_release(&saved);
}

Test(large_files, saving_over_a_mapped_file_leaves_its_tensor_as_it_was) {
  pc_tensor saved = counting_tensor(), loaded;
  CHECK_OK(pc_tensor_save(&saved, "large.npy", &diag));
  CHECK_OK(pc_npy_load("large.npy", PC_I32, &loaded, &diag));
  CHECK_OK(pc_tensor_save(&(pc_tensor){.view = {saved.view.data, PC_I8, 0, {0}, {0}}}, "large.npy",
                          &diag));
  CHECK(memcmp(loaded.view.data, saved.view.data, BYTES) == 0);
  pc_tensor_release(&loaded);
  pc_tensor_release(&saved);
}

// Elements 1, 2, 3... from byte `start`.
static void write_npy(const char *descr, const char *order, int start) {
  pc_tensor tensor = counting_tensor();
  FILE *file = fopen("odd.npy", "wb");
  CHECK(file);
  fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, start - 10, 0, start - 11,
          text_of("{'descr': '%s', 'fortran_order': %s, 'shape': (%d, %d), }", descr, order, ROWS,
                  COLUMNS));
  CHECK(fwrite(tensor.view.data, BYTES, 1, file) == 1 && fclose(file) == 0);
  pc_tensor_release(&tensor);
}

static uint64_t second_element_of_a_copy(void) {
  pc_tensor loaded;
  CHECK_OK(pc_npy_load("odd.npy", PC_I32, &loaded, &diag));
  CHECK(!is_mapped("odd.npy") && pc_view_is_dense(&loaded.view));
  uint64_t bits = pc_tensor_get(&loaded, 1).bits;
  pc_tensor_release(&loaded);
  return bits;
}

Test(large_files, data_that_cannot_be_used_as_it_lies_is_copied) {
  write_npy("<i4", "False", 127);
  CHECK_EQUAL(second_element_of_a_copy(), 2);
  write_npy(">i4", "False", 128);
  CHECK_EQUAL(second_element_of_a_copy(), 2 << 24);
  write_npy("<i4", "True", 128);
  CHECK_EQUAL(second_element_of_a_copy(), 3);
}

Test(large_files, length_and_booleans_are_checked_as_in_a_small_file) {
  pc_tensor saved = counting_tensor(), loaded;
  CHECK_OK(pc_tensor_save(&saved, "large.bin", &diag));
  pc_tensor_release(&saved);
  pc_view flat = {.dtype = PC_I1, .rank = 1, .shape = {BYTES}};
  CHECK_FAILS(pc_raw_load("large.bin", &flat, &loaded, &diag), PC_INVALID, "i1 element 4 is 2");
  CHECK(!is_mapped("large.bin"));
  flat.shape[0] = BYTES - 1;
  CHECK_FAILS(pc_raw_load("large.bin", &flat, &loaded, &diag), PC_INVALID, "more than 8388607");
  // Allocating this much would fail.
  flat.shape[0] = PC_DEFAULT_TENSOR_BYTES;
  CHECK_FAILS(pc_raw_load("large.bin", &flat, &loaded, &diag), PC_INVALID, "only 8388608");
}

Test(large_files, a_value_that_the_api_has_read_does_not_follow_its_file) {
  pc_tensor saved = counting_tensor(), parsed;
  CHECK_OK(pc_tensor_save(&saved, "large.npy", &diag));
  CHECK_OK(pc_tensor_parse("@large.npy", PC_I32, &parsed, &diag));
  write_file("large.npy", "");
  CHECK(memcmp(parsed.view.data, saved.view.data, BYTES) == 0);
  pc_tensor_release(&parsed);
  pc_tensor_release(&saved);
}

static const char identity[] =
    "func.func @main(%x: tensor<?x?xi32>) -> tensor<?x?xi32> { return %x : tensor<?x?xi32> }";

Test(large_files, they_may_come_through_a_pipe_or_be_their_own_output) {
  write_file("same.mlir", identity);
  shell(0, "padcheck run same.mlir --input=2x1048576xi32 --output=@a.npy && cp a.npy b.npy && "
           "padcheck run same.mlir --input=@b.npy --output=@b.npy && cmp a.npy b.npy && "
           "cat a.npy | padcheck run same.mlir --input=@/dev/stdin --output=@c.npy && "
           "cmp a.npy c.npy");
}

Test(large_files, running_out_of_room_is_an_error_that_leaves_no_file) {
  write_file("same.mlir", identity);
  CHECK_CONTAINS(shell(2, "trap '' XFSZ; ulimit -f 1000; "
                          "padcheck run same.mlir --input=2x1048576xi32 --output=@a.npy")
                     .err,
                 "cannot write a.npy");
  CHECK(!strstr(shell(0, "ls").out, "a.npy"));
}
