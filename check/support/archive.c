#include "check/support/archive.h"

#include "check/support/json.h"
#include "check/support/paths.h"
#include "interp/base/checked.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_file.h"
#include "interp/tensor/tensor_text.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <unzip.h>

enum { MAX_HEADER_BYTES = 100 << 20, MAX_NAME = 1024 };

// Finds the array that is asked for, and keeps some names for a message.
typedef struct array_search {
  const char *wanted; // Null for the only one.
  int count, matches;
  char names[400];
} array_search;

static bool is_wanted(array_search *search, const char *name) {
  size_t used = strlen(search->names);
  snprintf(search->names + used, sizeof search->names - used, "%s%s", used ? ", " : "", name);
  search->count++;
  bool matches = !search->wanted || strcmp(name, search->wanted) == 0;
  search->matches += matches;
  return matches;
}

static pc_status require_one_match(const array_search *search, pc_diag *diag) {
  if (search->matches == 1)
    return PC_OK;
  if (search->count == 0)
    return PC_FAIL(diag, PC_INVALID, "it holds no array");
  if (!search->wanted)
    return PC_FAIL(diag, PC_INVALID, "it holds %d arrays, so add a colon and one of %s",
                   search->count, search->names);
  return PC_FAIL(diag, PC_INVALID, "it has %s array '%.100s'; it has %s",
                 search->matches ? "more than one" : "no", search->wanted, search->names);
}

// ---- .npz: a zip archive of .npy files

static ssize_t read_member(void *zip, char *buffer, size_t size) {
  int count = unzReadCurrentFile(zip, buffer, (unsigned)pc_min((int64_t)size, 1 << 30));
  errno = count < 0 ? EILSEQ : errno;
  return count < 0 ? -1 : count;
}

static pc_status open_member(unzFile zip, array_search *search, pc_diag *diag) {
  unz64_file_pos place = {0};
  int status = unzGoToFirstFile(zip);
  for (; status == UNZ_OK; status = unzGoToNextFile(zip)) {
    char name[MAX_NAME + 1] = "";
    unzGetCurrentFileInfo64(zip, NULL, name, MAX_NAME, NULL, 0, NULL, 0);
    if (!pc_path_is_npy(name))
      continue;
    *strrchr(name, '.') = '\0';
    if (is_wanted(search, name))
      unzGetFilePos64(zip, &place);
  }
  PC_TRY(require_one_match(search, diag));
  if (status != UNZ_END_OF_LIST_OF_FILE || unzGoToFilePos64(zip, &place) != UNZ_OK ||
      unzOpenCurrentFile(zip) != UNZ_OK)
    return PC_FAIL(diag, PC_INVALID, "it is damaged, or not compressed as numpy.savez does it");
  return PC_OK;
}

static pc_status read_zip(unzFile zip, array_search *search, pc_dtype dtype, pc_tensor *tensor,
                          pc_diag *diag) {
  PC_TRY(open_member(zip, search, diag));
  FILE *stream = fopencookie(zip, "rb", (cookie_io_functions_t){.read = read_member});
  if (!stream)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = pc_npy_read(stream, "the array", dtype, tensor, diag);
  fclose(stream);
  if (status == PC_OK && unzCloseCurrentFile(zip) != UNZ_OK)
    return PC_FAIL(diag, PC_INVALID, "it is damaged: the array's checksum is wrong");
  return status;
}

static pc_status read_npz(const char *path, array_search *search, pc_dtype dtype, pc_tensor *tensor,
                          pc_diag *diag) {
  unzFile zip = unzOpen64(path);
  if (!zip)
    return PC_FAIL(diag, PC_INVALID, "it is not a whole zip archive, as numpy.savez writes");
  pc_status status = read_zip(zip, search, dtype, tensor, diag);
  unzClose(zip);
  return status;
}

// ---- .safetensors: the header's length, the header in JSON, and the data

static bool is_name_of(const char *name, pc_dtype dtype) {
  static const char *const names[PC_DTYPE_COUNT][2] = {
      [PC_I1] = {"BOOL"},
      [PC_I8] = {"I8", "U8"},
      [PC_I16] = {"I16", "U16"},
      [PC_I32] = {"I32", "U32"},
      [PC_I64] = {"I64", "U64"},
      [PC_INDEX] = {"I64", "U64"},
      [PC_F16] = {"F16"},
      [PC_BF16] = {"BF16"},
      [PC_F32] = {"F32"},
      [PC_F64] = {"F64"},
      [PC_F8E5M2] = {"F8_E5M2"},
      [PC_F8E4M3FN] = {"F8_E4M3"},
      [PC_F8E5M2FNUZ] = {"F8_E5M2FNUZ"},
      [PC_F8E4M3FNUZ] = {"F8_E4M3FNUZ"},
      [PC_F8E8M0FNU] = {"F8_E8M0"},
  };
  for (int i = 0; i < 2 && names[dtype][i]; i++)
    if (strcmp(name, names[dtype][i]) == 0)
      return true;
  return false;
}

typedef struct file_range {
  FILE *file;
  size_t left;
} file_range;

static ssize_t read_range(void *cookie, char *buffer, size_t size) {
  file_range *range = cookie;
  size_t count = fread(buffer, 1, size < range->left ? size : range->left, range->file);
  range->left -= count;
  return ferror(range->file) ? -1 : (ssize_t)count;
}

// The file stands at the start of the data.
static pc_status read_entry(FILE *file, json_t *entry, pc_dtype dtype, pc_tensor *tensor,
                            pc_diag *diag) {
  const char *type;
  json_t *shape;
  json_int_t begin, end;
  if (json_unpack(entry, "{s:s, s:o, s:[II]}", "dtype", &type, "shape", &shape, "data_offsets",
                  &begin, &end) != 0 ||
      !json_is_array(shape) || begin < 0 || end < begin || fseeko(file, begin, SEEK_CUR) != 0)
    return PC_FAIL(diag, PC_INVALID, "the array's entry in its header is malformed");
  if (!is_name_of(type, dtype))
    return PC_FAIL(diag, PC_INVALID, "the array holds %.40s elements, not %s", type,
                   pc_dtype_name(dtype));
  if (json_array_size(shape) > PC_MAX_RANK)
    return PC_FAIL(diag, PC_LIMIT, "the array's rank is past the limit of %d", PC_MAX_RANK);
  pc_view like = {.dtype = dtype, .rank = (int)json_array_size(shape)};
  for (int d = 0; d < like.rank; d++) {
    const json_t *extent = json_array_get(shape, (size_t)d);
    like.shape[d] = json_is_integer(extent) ? json_integer_value(extent) : -1;
  }
  file_range range = {file, (size_t)(end - begin)};
  FILE *stream = fopencookie(&range, "rb", (cookie_io_functions_t){.read = read_range});
  if (!stream)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = pc_raw_read(stream, "the array", &like, tensor, diag);
  fclose(stream);
  return status;
}

static pc_status read_header(FILE *file, json_t **header, pc_diag *diag) {
  uint64_t length = 0;
  if (fread(&length, sizeof length, 1, file) != 1 || le64toh(length) > MAX_HEADER_BYTES)
    return PC_FAIL(diag, PC_INVALID, "it does not start as a .safetensors file does");
  length = le64toh(length);
  char *text = malloc(length + 1);
  if (!text)
    return PC_OUT_OF_MEMORY(diag);
  json_error_t error = {.text = "it is cut short"};
  if (fread(text, 1, length, file) == length)
    *header = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
  free(text);
  return *header ? PC_OK : PC_FAIL(diag, PC_INVALID, "its header is not JSON: %s", error.text);
}

static pc_status read_safetensors(const char *path, array_search *search, pc_dtype dtype,
                                  pc_tensor *tensor, pc_diag *diag) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return PC_FAIL(diag, PC_SYSTEM, "%m");
  json_t *header = NULL, *entry, *found = NULL;
  const char *name;
  pc_status status = read_header(file, &header, diag);
  json_object_foreach (header, name, entry)
    if (strcmp(name, "__metadata__") != 0 && is_wanted(search, name))
      found = entry;
  if (status == PC_OK)
    status = require_one_match(search, diag);
  if (status == PC_OK)
    status = read_entry(file, found, dtype, tensor, diag);
  json_decref(header);
  fclose(file);
  return status;
}

// ---- Paths

static const struct archive_format {
  const char *extension;
  pc_status (*read)(const char *, array_search *, pc_dtype, pc_tensor *, pc_diag *);
} formats[] = {{".npz", read_npz}, {".safetensors", read_safetensors}};

// `*end` gets where the file's own path ends. A file that has a colon in its name comes first.
static const struct archive_format *format_of(const char *path, const char **end) {
  bool is_file = access(path, F_OK) == 0;
  for (const char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.')) {
    for (int i = 0; i < PC_COUNT_OF(formats); i++) {
      size_t length = strlen(formats[i].extension);
      if (strncasecmp(dot, formats[i].extension, length) != 0)
        continue;
      *end = dot + length;
      if (!**end || (**end == ':' && !is_file))
        return &formats[i];
    }
  }
  return NULL;
}

bool pc_path_is_archive(const char *path) {
  const char *end;
  return format_of(path, &end);
}

pc_status pc_tensor_load(const char *path, const char *name, pc_dtype dtype, pc_tensor *tensor,
                         pc_diag *diag) {
  const char *end;
  const struct archive_format *format = format_of(path, &end);
  *tensor = (pc_tensor){0};
  if (!format || *end)
    return PC_FAIL(diag, PC_INVALID, "%s is named neither .npz nor .safetensors", path);
  if (access(path, R_OK) != 0)
    return pc_file_error(diag, "open", path);
  pc_status status = format->read(path, &(array_search){.wanted = name}, dtype, tensor, diag);
  if (status != PC_OK) {
    pc_tensor_release(tensor);
    pc_diag_prefix(diag, "%s", path);
  }
  return status;
}

pc_status pc_read_value(const char *text, pc_dtype dtype, pc_tensor *tensor, pc_diag *diag) {
  const char *at = *text == '@' ? text : strstr(text, "=@"), *end;
  const char *path = at ? strchr(at, '@') + 1 : NULL;
  pc_view stated = {.dtype = dtype};
  if (!path || !format_of(path, &end) ||
      (at != text &&
       !pc_parse_bare_type(pc_path_format("%.*s", (int)(at - text), text).text, &stated)))
    return pc_tensor_parse_or_map(text, dtype, tensor, diag);
  *tensor = (pc_tensor){0};
  PC_TRY(pc_check_stated_dtype(stated.dtype, dtype, diag));
  PC_TRY(pc_tensor_load(pc_path_format("%.*s", (int)(end - path), path).text, *end ? end + 1 : NULL,
                        dtype, tensor, diag));
  if (at == text || pc_view_same_shape(&tensor->view, &stated))
    return PC_OK;
  pc_diag_set(diag, "%s holds %s, not %s", path, pc_view_format_type(&tensor->view).text,
              pc_view_format_type(&stated).text);
  pc_tensor_release(tensor);
  return PC_INVALID;
}
