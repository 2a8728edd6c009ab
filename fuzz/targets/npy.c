// libFuzzer target: the input is a .npy file, or the text of an --input value, of any element type.
// What is read must come back the same from a saved file and from its printed text.
#include "interp/base/checked.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_file.h"
#include "interp/tensor/tensor_text.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static pc_diag diag;
static FILE *given;
static char folder[] = P_tmpdir "/padcheck-XXXXXX", saved[sizeof folder + sizeof "/x.npy"];

static void require(bool holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "%s; the last message was: %s\n", what, diag.message);
    abort();
  }
}

static void remove_folder(void) { rmdir(folder); }

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  (void)argc;
  (void)argv;
  given = fdopen(memfd_create("given", 0), "w+b");
  require(given && mkdtemp(folder), "no scratch file can be made");
  snprintf(saved, sizeof saved, "%s/x.npy", folder);
  return atexit(remove_folder);
}

static void print_tensor(const void *tensor, FILE *stream) { pc_tensor_print(tensor, stream); }

// Text has no NaN payloads.
static void require_same(const pc_tensor *a, const pc_tensor *b, bool keeps_payloads) {
  pc_dtype dtype = a->view.dtype;
  require(dtype == b->view.dtype && pc_view_same_shape(&a->view, &b->view), "the type changed");
  PC_FOR_EACH_POSITION (position, &a->view) {
    uint64_t before = pc_view_load(&a->view, position), after = pc_view_load(&b->view, position);
    require(before == after ||
                (!keeps_payloads && pc_is_nan(dtype, before) && pc_is_nan(dtype, after)),
            "an element changed");
  }
}

static void check_and_release(pc_tensor *tensor) {
  pc_dtype dtype = tensor->view.dtype;
  pc_tensor loaded, parsed;
  char *text;
  require(pc_tensor_save(tensor, saved, &diag) == PC_OK &&
              pc_npy_load(saved, dtype, &loaded, &diag) == PC_OK,
          "the saved file cannot be read");
  unlink(saved);
  require_same(tensor, &loaded, true);
  require(pc_capture(print_tensor, tensor, &text, &diag) == PC_OK &&
              pc_tensor_parse(text, dtype, &parsed, &diag) == PC_OK,
          "the printed text cannot be read");
  require_same(tensor, &parsed, false);
  free(text);
  pc_tensor_release(&parsed);
  pc_tensor_release(&loaded);
  pc_tensor_release(tensor);
}

// An @ would open any file, and one value may rightly fill a huge tensor.
static bool is_cheap_and_safe(char *text) {
  enum { MOST_ELEMENTS = 1024 };
  char *equals = strchr(text, '=');
  pc_view type = {0};
  int64_t count;
  if (equals) {
    *equals = '\0';
    pc_parse_bare_type(text, &type);
    *equals = '=';
  }
  return !strchr(text, '@') &&
         (!pc_checked_product(type.shape, type.rank, &count) || count <= MOST_ELEMENTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  rewind(given);
  require(text && fwrite(data, 1, size, given) == size && fflush(given) == 0 &&
              ftruncate(fileno(given), (off_t)size) == 0,
          "the input cannot be stored");
  bool is_value = is_cheap_and_safe(text);
  for (pc_dtype dtype = 0; dtype < PC_DTYPE_COUNT; dtype++) {
    pc_tensor tensor;
    rewind(given);
    if (pc_npy_read(given, "given", dtype, &tensor, &diag) == PC_OK ||
        (is_value && pc_tensor_parse(text, dtype, &tensor, &diag) == PC_OK))
      check_and_release(&tensor);
  }
  free(text);
  return 0;
}
