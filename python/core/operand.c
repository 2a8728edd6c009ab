// A kernel gets copies of its operands, since it may keep them and padcheck reuses the originals.
#include "python/core/core.h"

#include <sys/mman.h>
#include <unistd.h>

// The filling is a NaN in every float type but the smallest, so reading it shows in a result.
enum { MARGIN = 256, FILLING = 0xFF, VECTOR_BYTES = 16, GUARD_BYTES = 1 << 20 };

static size_t span_bytes(const pc_view *view) {
  int64_t last = 0;
  for (int d = 0; d < view->rank; d++) {
    if (view->shape[d] == 0)
      return 0;
    last += (view->shape[d] - 1) * view->strides[d];
  }
  return (size_t)(last + 1) * pc_dtype_size(view->dtype);
}

static size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

static void free_block(core_memory *memory) { free(memory->begin); }

static void unmap_block(core_memory *memory) {
  munmap(memory->begin - GUARD_BYTES, memory->bytes + 2 * (size_t)GUARD_BYTES);
}

// Each of these gives the place of the first element, or null.

static char *allocate_block(const pc_view *view, core_memory *memory) {
  size_t start = MARGIN + (uintptr_t)view->data % VECTOR_BYTES;
  memory->bytes = round_up(start + span_bytes(view) + MARGIN, MARGIN);
  memory->begin = aligned_alloc(MARGIN, memory->bytes);
  memory->release = free_block;
  return memory->begin ? memory->begin + start : NULL;
}

static char *map_block(const pc_view *view, size_t overread, core_memory *memory) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE), start = (uintptr_t)view->data % page;
  memory->bytes = round_up(start + span_bytes(view) + overread, page);
  char *region = mmap(NULL, memory->bytes + 2 * (size_t)GUARD_BYTES, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED)
    return NULL;
  memory->begin = region + GUARD_BYTES;
  memory->release = unmap_block;
  bool is_usable =
      mmap(memory->begin, memory->bytes, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1, 0) != MAP_FAILED;
  return is_usable || memory->bytes == 0 ? memory->begin + start : NULL;
}

PyObject *core_copy_operand(const pc_view *view, bool is_guarded, int64_t overread) {
  core_memory *memory = core_new_memory();
  if (!memory)
    return NULL;
  char *first =
      is_guarded ? map_block(view, (size_t)overread, memory) : allocate_block(view, memory);
  if (!first) {
    core_release_memory(memory);
    return PyErr_NoMemory();
  }
  size_t before = (size_t)(first - memory->begin), span = span_bytes(view);
  memset(memory->begin, FILLING, before);
  if (span)
    memcpy(first, view->data, span);
  memset(first + span, FILLING, memory->bytes - before - span);
  pc_view copy = *view;
  copy.data = first;
  return core_new_array(memory, &copy);
}

static bool is_filling(const char *bytes, size_t count) {
  return count == 0 || (*bytes == (char)FILLING && memcmp(bytes, bytes + 1, count - 1) == 0);
}

bool core_is_unchanged(const core_array *copy, const pc_view *view) {
  const core_memory *memory = copy->memory;
  const char *first = copy->view.data;
  size_t before = (size_t)(first - memory->begin), span = span_bytes(view);
  return is_filling(memory->begin, before) &&
         is_filling(first + span, memory->bytes - before - span) &&
         (span == 0 || memcmp(first, view->data, span) == 0);
}
