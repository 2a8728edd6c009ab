#include "interp/tensor/tensor_file.h"

#include "interp/base/checked.h"
#include "interp/base/file.h"
#include "interp/tensor/file_formats.h"
#include "interp/tensor/npy_header.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

bool pc_path_is_npy(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && strcasecmp(extension, ".npy") == 0;
}

bool pc_path_is_raw(const char *path) {
  return !pc_path_is_npy(path) && !pc_format_by_extension(path);
}

static pc_status wrong_length(const pc_view *view, size_t wanted, size_t found, pc_diag *diag) {
  return PC_FAIL(diag, PC_INVALID, "%s takes %zu bytes, but it holds %s%zu",
                 pc_view_format_type(view).text, wanted, found < wanted ? "only " : "more than ",
                 found < wanted ? found : wanted);
}

static pc_status check_booleans(const uint8_t *bytes, size_t count, pc_diag *diag) {
  for (size_t i = 0; i < count; i++)
    if (bytes[i] > 1)
      return PC_FAIL(diag, PC_INVALID, "its i1 element %zu is %d, not 0 or 1", i, bytes[i]);
  return PC_OK;
}

static pc_status copy_elements(FILE *stream, const pc_view *like, size_t wanted, pc_tensor *tensor,
                               pc_diag *diag) {
  PC_TRY(pc_tensor_create_like(like, tensor, diag));
  size_t found = fread(tensor->view.data, 1, wanted, stream);
  if (ferror(stream))
    return PC_FAIL(diag, PC_SYSTEM, "%m");
  return found < wanted || fgetc(stream) != EOF ? wrong_length(like, wanted, found, diag) : PC_OK;
}

// The rest of the stream must be exactly the elements. A file's length is known beforehand, so one
// that claims too much is refused before anything is allocated; a pipe's is not.
static pc_status read_elements(FILE *stream, const pc_view *like, bool may_map, pc_tensor *tensor,
                               pc_diag *diag) {
  int64_t count;
  PC_TRY(pc_check_shape(like->dtype, like->rank, like->shape, &count, diag));
  size_t size = pc_dtype_size(like->dtype), wanted = (size_t)count * size;
  struct stat file;
  off_t start = ftello(stream);
  bool is_mapped = false;
  if (fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) && start >= 0) {
    size_t left = file.st_size > start ? (size_t)(file.st_size - start) : 0;
    if (left != wanted)
      return wrong_length(like, wanted, left, diag);
    is_mapped = may_map && wanted >= PC_BYTES_WORTH_MAPPING && (size_t)start % size == 0 &&
                pc_tensor_map(fileno(stream), (size_t)start, like, tensor);
  }
  if (!is_mapped)
    PC_TRY(copy_elements(stream, like, wanted, tensor, diag));
  return like->dtype == PC_I1 ? check_booleans(tensor->view.data, wanted, diag) : PC_OK;
}

static void swap_bytes(const pc_view *view) {
  size_t size = pc_dtype_size(view->dtype);
  for (int64_t i = 0, count = pc_view_count(view); i < count; i++)
    pc_store_bits(view->data, size, i,
                  __builtin_bswap64(pc_load_bits(view->data, size, i)) >> (64 - 8 * size));
}

static pc_status read_npy(FILE *stream, pc_dtype dtype, pc_tensor *tensor, pc_diag *diag) {
  pc_npy_header header;
  PC_TRY(pc_npy_read_header(stream, &header, diag));
  PC_TRY(pc_npy_check_dtype(&header, dtype, diag));
  pc_view like = {.dtype = dtype, .rank = header.rank};
  memcpy(like.shape, header.shape, sizeof like.shape);
  bool is_big_endian = header.descr[0] == '>';
  PC_TRY(read_elements(stream, &like, !is_big_endian, tensor, diag));
  if (is_big_endian)
    swap_bytes(&tensor->view);
  if (!header.is_fortran_order)
    return PC_OK;
  for (int d = 0; d < header.rank; d++)
    tensor->view.strides[d] = pc_shape_count(header.shape, d);
  return pc_tensor_make_private(tensor, diag);
}

static pc_status finish_reading(pc_status status, const char *name, pc_tensor *tensor,
                                pc_diag *diag) {
  if (status != PC_OK) {
    pc_tensor_release(tensor);
    pc_diag_prefix(diag, "%s", name);
  }
  return status;
}

pc_status pc_npy_read(FILE *stream, const char *name, pc_dtype dtype, pc_tensor *tensor,
                      pc_diag *diag) {
  *tensor = (pc_tensor){0};
  return finish_reading(read_npy(stream, dtype, tensor, diag), name, tensor, diag);
}

pc_status pc_npy_load(const char *path, pc_dtype dtype, pc_tensor *tensor, pc_diag *diag) {
  if (pc_format_by_extension(path))
    return PC_FAIL(diag, PC_INVALID, "%s: by its name it is %s", path,
                   pc_format_by_extension(path));
  FILE *stream = fopen(path, "rbe");
  if (!stream)
    return pc_file_error(diag, "open", path);
  pc_status status = pc_npy_read(stream, path, dtype, tensor, diag);
  fclose(stream);
  return status;
}

pc_status pc_raw_read(FILE *stream, const char *name, const pc_view *like, pc_tensor *tensor,
                      pc_diag *diag) {
  *tensor = (pc_tensor){0};
  return finish_reading(read_elements(stream, like, true, tensor, diag), name, tensor, diag);
}

pc_status pc_raw_load(const char *path, const pc_view *like, pc_tensor *tensor, pc_diag *diag) {
  FILE *stream = fopen(path, "rbe");
  if (!stream)
    return pc_file_error(diag, "open", path);
  pc_status status = pc_raw_read(stream, path, like, tensor, diag);
  // Raw data may start with anything, so its start is only asked about a size that does not fit.
  char start[8];
  if (status == PC_INVALID && fseek(stream, 0, SEEK_SET) == 0) {
    const char *what = pc_format_by_magic((pc_span){start, fread(start, 1, sizeof start, stream)});
    if (what)
      pc_diag_prefix(diag, "this looks like %s", what);
  }
  fclose(stream);
  return status;
}

// What a file's pieces point into.
typedef struct image {
  pc_tensor dense;
  char header[PC_NPY_HEADER_ROOM];
  pc_span pieces[2];
} image;

static bool write_lazy(const void *lazy, FILE *stream) {
  return pc_lazy_tensor_write(lazy, stream);
}

static size_t bytes_of(const pc_view *view) {
  return (size_t)pc_view_count(view) * pc_dtype_size(view->dtype);
}

static pc_status make_image(const pc_tensor *tensor, const pc_lazy_tensor *lazy, const char *path,
                            image *made, pc_file_contents *file, pc_diag *diag) {
  const pc_view *view = lazy ? &lazy->like : &tensor->view;
  made->pieces[0] =
      (pc_span){made->header, pc_path_is_npy(path) ? pc_npy_write_header(view, made->header) : 0};
  if (lazy) {
    *file = (pc_file_contents){path, made->pieces, 1, write_lazy, lazy, bytes_of(view)};
    return PC_OK;
  }
  int64_t first[PC_MAX_RANK], undefined = pc_tensor_count_undefined(tensor, first);
  if (undefined > 0)
    return PC_FAIL(diag, PC_UNDEFINED,
                   "%s not written: %" PRId64 " elements are undefined, the first at %s", path,
                   undefined, pc_format_list(first, tensor->view.rank).text);

  if (!pc_view_is_dense(view))
    PC_TRY(pc_tensor_clone(tensor, &made->dense, diag));
  made->pieces[1] =
      (pc_span){made->dense.storage ? made->dense.view.data : view->data, bytes_of(view)};
  *file = (pc_file_contents){path, made->pieces, .count = 2};
  return PC_OK;
}

pc_status pc_tensors_save(const pc_tensor *tensors, pc_lazy_tensor *const *lazy,
                          const char *const *paths, int count, pc_diag *diag) {
  image *images = calloc((size_t)count + 1, sizeof *images);
  pc_file_contents *files = calloc((size_t)count + 1, sizeof *files);
  pc_status status = images && files ? PC_OK : PC_OUT_OF_MEMORY(diag);
  for (int i = 0; i < count && status == PC_OK; i++)
    status = make_image(&tensors[i], lazy ? lazy[i] : NULL, paths[i], &images[i], &files[i], diag);
  if (status == PC_OK)
    status = pc_files_write(files, count, diag);
  for (int i = 0; images && i < count; i++)
    pc_tensor_release(&images[i].dense);
  free(files);
  free(images);
  return status;
}

pc_status pc_tensor_save(const pc_tensor *tensor, const char *path, pc_diag *diag) {
  return pc_tensors_save(tensor, NULL, &path, 1, diag);
}
