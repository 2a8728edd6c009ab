#include "interp/tensor/tensor.h"

#include "interp/base/checked.h"
#include "interp/base/parallel.h"
#include "interp/tensor/lending.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { DATA_ALIGNMENT = 64, HUGE_PAGE = 2 << 20, MOST_SPARES = 8 };

struct pc_storage {
  int64_t references;
  char *data;
  size_t count, element_size;
  uint8_t *flags;    // One an element, set where it is undefined; or null, and then:
  bool is_undefined; // whether all are.
  bool is_retired;
  size_t mapped_from; // With `is_mapped`: where `data` lies in the file, all of which is mapped.
  bool is_mapped, is_lent;
  size_t counted; // Against the memory limit.
  pc_layout *layout;
  pc_buffer_state *state;
};

pc_status pc_check_shape(pc_dtype dtype, int rank, const int64_t *shape, int64_t *count,
                         pc_diag *diag) {
  if ((unsigned)dtype >= PC_DTYPE_COUNT)
    return PC_FAIL(diag, PC_INVALID, "%d is not an element type", (int)dtype);
  if (rank < 0 || rank > pc_limit(PC_LIMIT_RANK))
    return PC_PAST_LIMIT(diag, PC_LIMIT_RANK, "a tensor has rank %d", rank);
  for (int d = 0; d < rank; d++)
    if (shape[d] < 0)
      return PC_FAIL(diag, PC_INVALID, "the shape %s has a negative extent",
                     pc_format_list(shape, rank).text);
  if (pc_checked_product(shape, rank, count) &&
      *count * (int64_t)pc_dtype_size(dtype) <= pc_limit(PC_LIMIT_TENSOR))
    return PC_OK;
  double bytes = (double)pc_dtype_size(dtype);
  for (int d = 0; d < rank; d++)
    bytes *= (double)pc_max(shape[d], 1);
  return PC_PAST_LIMIT(diag, PC_LIMIT_TENSOR, "a %s tensor of shape %s spans %s",
                       pc_dtype_name(dtype), pc_format_list(shape, rank).text,
                       pc_format_amount(PC_LIMIT_TENSOR, bytes).text);
}

static bool owns_data(const struct pc_storage *storage) {
  return !storage->is_mapped && !storage->is_lent;
}

// Before the data is written, and perhaps the flags. The pages of a mapped file belong to the file,
// and lent ones to the caller.
static pc_status count_storage(struct pc_storage *storage, bool with_flags, pc_diag *diag) {
  size_t bytes = storage->count * ((owns_data(storage) ? storage->element_size : 0) + with_flags);
  if (bytes < PC_BYTES_WORTH_COUNTING || bytes <= storage->counted)
    return PC_OK;
  PC_TRY(pc_count_memory(bytes - storage->counted, diag));
  storage->counted = bytes;
  return PC_OK;
}

static void drop_flags(struct pc_storage *storage) {
  free(storage->flags);
  storage->flags = NULL;
  if (storage->counted > storage->count * storage->element_size) {
    pc_uncount_memory(storage->count);
    storage->counted -= storage->count;
  }
}

static char *align_up(char *pointer, size_t alignment) {
  return pointer + (-(uintptr_t)pointer & (alignment - 1));
}

static void attach(struct pc_storage *storage, pc_dtype dtype, int rank, const int64_t *shape,
                   pc_tensor *tensor) {
  tensor->storage = storage;
  tensor->view.data = storage->data;
  tensor->view.dtype = dtype;
  tensor->view.rank = rank;
  for (int d = 0; d < rank; d++)
    tensor->view.shape[d] = shape[d];
  pc_view_set_dense_strides(&tensor->view);
}

// Large blocks that were released. The system would take them back, and clear them again.
static _Thread_local struct {
  int keepers, count;
  struct pc_storage *items[MOST_SPARES];
} spares;

static bool is_large(size_t bytes) { return bytes >= 2 * (size_t)HUGE_PAGE; }

static void free_spares(void) {
  while (spares.count > 0)
    free(spares.items[--spares.count]);
}

void pc_begin_reusing_storage(void) { spares.keepers++; }

void pc_end_reusing_storage(void) {
  if (--spares.keepers == 0)
    free_spares();
}

// If no spare fits, all are freed first, so that they do not add to the peak.
static struct pc_storage *allocate(size_t bytes) {
  if (is_large(bytes)) {
    for (int i = 0; i < spares.count; i++) {
      struct pc_storage *spare = spares.items[i];
      if (spare->count * spare->element_size == bytes) {
        spares.items[i] = spares.items[--spares.count];
        return spare;
      }
    }
    free_spares();
  }
  return malloc(sizeof(struct pc_storage) + DATA_ALIGNMENT + bytes);
}

static void deallocate(struct pc_storage *storage) {
  if (is_large(storage->count * storage->element_size) && owns_data(storage) &&
      spares.keepers > 0 && spares.count < MOST_SPARES)
    spares.items[spares.count++] = storage;
  else
    free(storage);
}

static inline pc_status create(pc_dtype dtype, int rank, const int64_t *shape, bool is_undefined,
                               pc_tensor *tensor, pc_diag *diag) {
  *tensor = (pc_tensor){0};
  int64_t count;
  PC_TRY(pc_check_shape(dtype, rank, shape, &count, diag));
  size_t bytes = (size_t)count * pc_dtype_size(dtype),
         counted = is_undefined || bytes < PC_BYTES_WORTH_COUNTING ? 0 : bytes;
  if (counted)
    PC_TRY(pc_count_memory(counted, diag));
  struct pc_storage *storage = allocate(bytes);
  if (!storage) {
    pc_uncount_memory(counted);
    return PC_FAIL(diag, PC_LIMIT, "out of memory: the system has no room for a tensor of %s",
                   pc_format_amount(PC_LIMIT_MEMORY, (double)bytes).text);
  }
  *storage = (struct pc_storage){.references = 1,
                                 .data = align_up((char *)(storage + 1), DATA_ALIGNMENT),
                                 .count = (size_t)count,
                                 .element_size = pc_dtype_size(dtype),
                                 .is_undefined = is_undefined,
                                 .counted = counted};
  // With small pages, faults cost more than the copy that fills the tensor.
  if (is_large(bytes))
    madvise(align_up(storage->data, HUGE_PAGE), (bytes / HUGE_PAGE - 1) * HUGE_PAGE, MADV_HUGEPAGE);
  attach(storage, dtype, rank, shape, tensor);
  return PC_OK;
}

pc_status pc_tensor_create(pc_dtype dtype, int rank, const int64_t *shape, pc_tensor *tensor,
                           pc_diag *diag) {
  return create(dtype, rank, shape, false, tensor, diag);
}

static size_t mapped_bytes(const struct pc_storage *storage) {
  return storage->mapped_from + storage->count * storage->element_size;
}

bool pc_tensor_map(int file, size_t offset, const pc_view *like, pc_tensor *tensor) {
  struct pc_storage *storage = malloc(sizeof *storage);
  if (!storage)
    return false;
  *storage = (struct pc_storage){.references = 1,
                                 .count = (size_t)pc_view_count(like),
                                 .element_size = pc_dtype_size(like->dtype),
                                 .mapped_from = offset,
                                 .is_mapped = true};
  char *start = mmap(NULL, mapped_bytes(storage), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_NORESERVE, file, 0);
  if (start == MAP_FAILED) {
    free(storage);
    return false;
  }
  storage->data = start + offset;
  attach(storage, like->dtype, like->rank, like->shape, tensor);
  return true;
}

pc_status pc_tensor_create_on(const pc_view *memory, bool is_undefined, pc_tensor *tensor,
                              pc_diag *diag) {
  struct pc_storage *storage = malloc(sizeof *storage);
  if (!storage)
    return PC_OUT_OF_MEMORY(diag);
  *storage = (struct pc_storage){.references = 1,
                                 .data = memory->data,
                                 .count = (size_t)pc_view_count(memory),
                                 .element_size = pc_dtype_size(memory->dtype),
                                 .is_undefined = is_undefined,
                                 .is_lent = true};
  *tensor = (pc_tensor){*memory, storage};
  return PC_OK;
}

bool pc_tensor_is_lent(const pc_tensor *tensor) {
  return tensor->storage && tensor->storage->is_lent;
}

pc_status pc_tensor_create_undefined(pc_dtype dtype, int rank, const int64_t *shape,
                                     pc_tensor *tensor, pc_diag *diag) {
  return create(dtype, rank, shape, true, tensor, diag);
}

pc_status pc_tensor_create_like(const pc_view *like, pc_tensor *tensor, pc_diag *diag) {
  return pc_tensor_create(like->dtype, like->rank, like->shape, tensor, diag);
}

void pc_tensor_drop(pc_tensor *tensor) {
  struct pc_storage *storage = tensor->storage;
  tensor->storage = NULL;
  if (!storage || --storage->references > 0)
    return;
  if (storage->state) {
    pc_tensor_drop(&storage->state->tensor);
    pc_tensor_drop(&storage->state->stamps);
    free(storage->state);
  }
  if (storage->is_mapped)
    munmap(storage->data - storage->mapped_from, mapped_bytes(storage));
  if (storage->flags)
    free(storage->flags);
  if (storage->layout)
    free(storage->layout);
  if (storage->counted)
    pc_uncount_memory(storage->counted);
  deallocate(storage);
}

pc_status pc_tensor_set_layout(const pc_tensor *tensor, const pc_layout *layout, pc_diag *diag) {
  struct pc_storage *storage = tensor->storage;
  if (!storage->layout && !(storage->layout = malloc(sizeof *layout)))
    return PC_OUT_OF_MEMORY(diag);
  *storage->layout = *layout;
  return PC_OK;
}

const pc_layout *pc_tensor_layout(const pc_tensor *tensor) {
  return tensor->storage ? tensor->storage->layout : NULL;
}

void pc_tensor_release(pc_tensor *tensor) {
  pc_tensor_drop(tensor);
  *tensor = (pc_tensor){0};
}

pc_tensor pc_tensor_share(const pc_tensor *tensor) {
  if (tensor->storage)
    tensor->storage->references++;
  return *tensor;
}

pc_status pc_tensor_clone(const pc_tensor *source, pc_tensor *clone, pc_diag *diag) {
  PC_TRY(pc_tensor_create_like(&source->view, clone, diag));
  pc_status status = pc_tensor_copy(clone, source, NULL, diag);
  if (status != PC_OK)
    pc_tensor_release(clone);
  return status;
}

static bool is_private(const pc_tensor *tensor) {
  return tensor->storage && tensor->storage->references == 1 && !tensor->storage->is_mapped &&
         pc_view_is_dense(&tensor->view);
}

pc_status pc_tensor_make_private(pc_tensor *tensor, pc_diag *diag) {
  if (is_private(tensor))
    return PC_OK;
  pc_tensor clone;
  PC_TRY(pc_tensor_clone(tensor, &clone, diag));
  pc_tensor_release(tensor);
  *tensor = clone;
  return PC_OK;
}

int64_t pc_tensor_count(const pc_tensor *tensor) { return pc_view_count(&tensor->view); }

bool pc_tensor_part(const pc_tensor *whole, const int64_t *position, int count, pc_tensor *part) {
  const pc_view *view = &whole->view;
  int64_t offset = 0;
  for (int d = 0; d < count; d++) {
    if (position[d] < 0 || position[d] >= view->shape[d])
      return false;
    offset += position[d] * view->strides[d];
  }
  part->storage = whole->storage;
  part->view.data = (char *)view->data + offset * (int64_t)pc_dtype_size(view->dtype);
  part->view.dtype = view->dtype;
  part->view.rank = view->rank - count;
  for (int d = count; d < view->rank; d++) {
    part->view.shape[d - count] = view->shape[d];
    part->view.strides[d - count] = view->strides[d];
  }
  return true;
}

pc_tensor pc_tensor_buffer(const pc_tensor *tensor, int64_t *offset) {
  struct pc_storage *storage = tensor->storage;
  *offset = ((char *)tensor->view.data - storage->data) / (int64_t)storage->element_size;
  return (pc_tensor){{storage->data, tensor->view.dtype, 1, {(int64_t)storage->count}, {1}},
                     storage};
}

static bool has_flags(const pc_tensor *tensor) { return tensor->storage && tensor->storage->flags; }

static bool is_wholly_undefined(const pc_tensor *tensor) {
  return tensor->storage && tensor->storage->is_undefined;
}

bool pc_tensor_may_be_undefined(const pc_tensor *tensor) {
  return has_flags(tensor) || is_wholly_undefined(tensor);
}

static uint8_t *first_flag(const pc_tensor *tensor) {
  const struct pc_storage *storage = tensor->storage;
  size_t bytes = (size_t)((char *)tensor->view.data - storage->data);
  return storage->flags + (bytes >> __builtin_ctzll(storage->element_size));
}

pc_view pc_tensor_undefined_view(const pc_tensor *tensor) {
  static const uint64_t flag[] = {false, true};
  pc_view flags = tensor->view;
  flags.dtype = PC_I1;
  if (!has_flags(tensor))
    return pc_view_splat(&flags, &flag[is_wholly_undefined(tensor)]);
  flags.data = first_flag(tensor);
  return flags;
}

pc_status pc_tensor_track_undefined(const pc_tensor *tensor, pc_diag *diag) {
  struct pc_storage *storage = tensor->storage;
  if (storage->flags)
    return PC_OK;
  PC_TRY(count_storage(storage, true, diag));
  storage->flags = malloc(storage->count + 1);
  if (!storage->flags)
    return PC_OUT_OF_MEMORY(diag);
  memset(storage->flags, storage->is_undefined, storage->count);
  if (storage->is_undefined)
    memset(storage->data, PC_POISON_BYTE, storage->count * storage->element_size);
  storage->is_undefined = false;
  return PC_OK;
}

int64_t pc_tensor_count_undefined(const pc_tensor *tensor, int64_t *first) {
  if (!pc_tensor_may_be_undefined(tensor))
    return 0;
  pc_view flags = pc_tensor_undefined_view(tensor);
  if (has_flags(tensor) && pc_view_is_dense(&flags) &&
      !memchr(flags.data, true, (size_t)pc_view_count(&flags)))
    return 0;
  int64_t count = 0;
  PC_FOR_EACH_POSITION (position, &flags) {
    if (pc_view_load(&flags, position) && count++ == 0 && first)
      memcpy(first, position, (size_t)flags.rank * sizeof *first);
  }
  return count;
}

// Gives every element of `target`, or of the mask, the same state.
static pc_status mark(const pc_tensor *target, bool is_undefined, const pc_view *mask,
                      pc_diag *diag) {
  struct pc_storage *storage = target->storage;
  if (!storage->flags && storage->is_undefined == is_undefined)
    return PC_OK;
  if (!mask && (size_t)pc_tensor_count(target) == storage->count &&
      pc_view_is_dense(&target->view)) {
    if (!is_undefined)
      PC_TRY(count_storage(storage, false, diag));
    drop_flags(storage);
    storage->is_undefined = is_undefined;
    return PC_OK;
  }
  PC_TRY(pc_tensor_track_undefined(target, diag));
  uint64_t flag = is_undefined;
  pc_view flags = pc_tensor_undefined_view(target), splat = pc_view_splat(&flags, &flag);
  pc_view_copy(&flags, &splat, mask);
  return PC_OK;
}

pc_status pc_tensor_recycle(pc_tensor *tensor, pc_diag *diag) {
  if (is_private(tensor))
    return mark(tensor, false, NULL, diag);
  pc_view like = tensor->view;
  pc_tensor_release(tensor);
  return pc_tensor_create_like(&like, tensor, diag);
}

void pc_tensor_retire(const pc_tensor *tensor) {
  struct pc_storage *storage = tensor->storage;
  drop_flags(storage);
  storage->is_undefined = storage->is_retired = true;
}

bool pc_tensor_is_retired(const pc_tensor *tensor) {
  return tensor->storage && tensor->storage->is_retired;
}

pc_buffer_state *pc_buffer_state_of(const pc_tensor *buffer) {
  return buffer->storage ? buffer->storage->state : NULL;
}

pc_status pc_buffer_state_for(const pc_tensor *buffer, pc_buffer_state **state, pc_diag *diag) {
  if (!buffer->storage->state)
    buffer->storage->state = calloc(1, sizeof **state);
  *state = buffer->storage->state;
  return *state ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

bool pc_tensor_is_shared(const pc_tensor *tensor) { return tensor->storage->references > 1; }

pc_status pc_tensor_copy_undefined(const pc_tensor *target, const pc_tensor *source,
                                   const pc_view *mask, pc_diag *diag) {
  if (!has_flags(source))
    return mark(target, is_wholly_undefined(source), mask, diag);
  PC_TRY(pc_tensor_track_undefined(target, diag));
  pc_view target_flags = pc_tensor_undefined_view(target);
  pc_view source_flags = pc_tensor_undefined_view(source);
  pc_view_copy(&target_flags, &source_flags, mask);
  return PC_OK;
}

pc_status pc_tensor_copy(const pc_tensor *target, const pc_tensor *source, const pc_view *mask,
                         pc_diag *diag) {
  PC_TRY(pc_tensor_copy_undefined(target, source, mask, diag));
  if (!is_wholly_undefined(source))
    pc_view_copy(&target->view, &source->view, mask);
  return PC_OK;
}

pc_status pc_tensor_fill(const pc_tensor *target, pc_scalar value, pc_diag *diag) {
  PC_TRY(mark(target, value.is_undefined, NULL, diag));
  const pc_view *view = &target->view;
  if (view->rank == 1 && view->shape[0] < PC_COST_WORTH_A_THREAD) {
    pc_copy_run(view->data, view->strides[0], &value.bits, 0, view->shape[0],
                pc_dtype_size(view->dtype));
    return PC_OK;
  }
  pc_view splat = pc_view_splat(view, &value.bits);
  pc_view_copy(view, &splat, NULL);
  return PC_OK;
}

pc_scalar pc_tensor_get(const pc_tensor *tensor, int64_t offset) {
  if (has_flags(tensor) ? first_flag(tensor)[offset] : is_wholly_undefined(tensor))
    return (pc_scalar){.is_undefined = true};
  return (pc_scalar){pc_load_bits(tensor->view.data, pc_dtype_size(tensor->view.dtype), offset),
                     false};
}

pc_status pc_tensor_set(const pc_tensor *tensor, int64_t offset, pc_scalar value, pc_diag *diag) {
  if (value.is_undefined || pc_tensor_may_be_undefined(tensor)) {
    PC_TRY(pc_tensor_track_undefined(tensor, diag));
    first_flag(tensor)[offset] = value.is_undefined;
  }
  pc_store_bits(tensor->view.data, pc_dtype_size(tensor->view.dtype), offset, value.bits);
  return PC_OK;
}
