#include "interp/tensor/npy_header.h"

#include "interp/tensor/file_formats.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MAGIC_LENGTH = sizeof PC_NPY_MAGIC - 1, MAX_DICTIONARY = 10000, HEADER_ALIGNMENT = 64 };

// NumPy has no bf16 or 8-bit floats; those are stored as their bits.
static char kind_of(pc_dtype dtype) {
  if (dtype == PC_F16 || dtype == PC_F32 || dtype == PC_F64)
    return 'f';
  return (char)(dtype == PC_I1 ? 'b' : pc_dtype_is_float(dtype) ? 'u' : 'i');
}

pc_status pc_npy_check_dtype(const pc_npy_header *header, pc_dtype dtype, pc_diag *diag) {
  const char *code = header->descr + strspn(header->descr, "<>|=");
  if (code[0] == 'O')
    return PC_FAIL(diag, PC_INVALID, "it holds Python objects, not numbers");
  char wanted = kind_of(dtype);
  // ml_dtypes saves its types as 'V', except for one that it calls 'f1'. PyTorch's users view them
  // as signed integers.
  const char *kinds = wanted == 'i'   ? "iu"
                      : wanted == 'u' ? (dtype == PC_F8E5M2 ? "iuVf" : "iuV")
                      : wanted == 'b' ? "b"
                                      : "f";
  if (code[0] && strchr(kinds, code[0]) && code[1] == (char)('0' + pc_dtype_size(dtype)) &&
      !code[2])
    return PC_OK;
  return PC_FAIL(diag, PC_INVALID, "it holds '%s' elements in the shape %s, but %s needs '%c%zu'%s",
                 header->descr, pc_format_list(header->shape, header->rank).text,
                 pc_dtype_name(dtype), wanted, pc_dtype_size(dtype),
                 wanted == 'u' ? " (its bits)" : "");
}

// What follows `'key':` in the header's dictionary, or "".
static const char *value_of(const char *dictionary, const char *key) {
  const char *at = strstr(dictionary, key);
  if (!at)
    return "";
  at += strlen(key);
  return at + strspn(at + 1, ": ") + (*at != '\0');
}

static pc_status parse_shape(const char *at, pc_npy_header *header, pc_diag *diag) {
  if (*at++ != '(')
    return PC_FAIL(diag, PC_INVALID, "its header has no shape");
  for (at += strspn(at, " "); *at != ')'; at += strspn(at, "L, ")) {
    if (!isdigit((unsigned char)*at))
      return PC_FAIL(diag, PC_INVALID, "the shape in its header is malformed");
    if (header->rank == PC_MAX_RANK)
      return PC_FAIL(diag, PC_LIMIT, "its rank is past the limit of %d", PC_MAX_RANK);
    char *end;
    header->shape[header->rank++] = strtoll(at, &end, 10);
    at = end;
  }
  return PC_OK;
}

static pc_status parse_dictionary(const char *dictionary, pc_npy_header *header, pc_diag *diag) {
  const char *descr = value_of(dictionary, "descr");
  if (*descr == '[')
    return PC_FAIL(diag, PC_INVALID,
                   "it holds a structured array (records), not numbers; save one of its fields");
  if (sscanf(descr, "%*1['\"]%15[<>|=a-zA-Z0-9]", header->descr) != 1)
    return PC_FAIL(diag, PC_INVALID, "its header has no element type");
  const char *order = value_of(dictionary, "fortran_order");
  header->is_fortran_order = strncmp(order, "True", 4) == 0;
  if (!header->is_fortran_order && strncmp(order, "False", 5) != 0)
    return PC_FAIL(diag, PC_INVALID, "its header has no fortran_order");
  return parse_shape(value_of(dictionary, "shape"), header, diag);
}

static pc_status refuse_other_format(const unsigned char *start, size_t length, pc_diag *diag) {
  const char *what = pc_format_by_magic((pc_span){(const char *)start, length});
  if (what)
    return PC_FAIL(diag, PC_INVALID, "it is not a .npy file; it looks like %s", what);
  return PC_FAIL(diag, PC_INVALID, "it is not a .npy file; %s",
                 length ? "a raw file needs its type, as in 2x3xf32=@FILE" : "it is empty");
}

pc_status pc_npy_read_header(FILE *stream, pc_npy_header *header, pc_diag *diag) {
  *header = (pc_npy_header){0};
  unsigned char start[MAGIC_LENGTH + 2];
  size_t found = fread(start, 1, sizeof start, stream);
  if (ferror(stream))
    return PC_FAIL(diag, PC_SYSTEM, "%m");
  if (found < sizeof start || memcmp(start, PC_NPY_MAGIC, MAGIC_LENGTH) != 0)
    return refuse_other_format(start, found, diag);
  int version = start[MAGIC_LENGTH];
  if (version < 1 || version > 3)
    return PC_FAIL(diag, PC_UNSUPPORTED, "it has .npy version %d; 1 to 3 are known", version);

  uint32_t length = 0;
  char dictionary[MAX_DICTIONARY + 1];
  if (fread(&length, version == 1 ? 2 : 4, 1, stream) != 1 || length > MAX_DICTIONARY ||
      fread(dictionary, 1, length, stream) != length)
    return PC_FAIL(diag, PC_INVALID, "its header is cut short, or longer than %d bytes",
                   MAX_DICTIONARY);
  dictionary[length] = '\0';
  return parse_dictionary(dictionary, header, diag);
}

size_t pc_npy_write_header(const pc_view *view, char header[PC_NPY_HEADER_ROOM]) {
  enum { PREFIX = MAGIC_LENGTH + 4 };
  size_t size = pc_dtype_size(view->dtype);
  pc_list_text shape = pc_format_list(view->shape, view->rank);
  size_t used =
      PREFIX + (size_t)snprintf(header + PREFIX, PC_NPY_HEADER_ROOM - PREFIX,
                                "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%.*s%s), }",
                                size == 1 ? '|' : '<', kind_of(view->dtype), size,
                                (int)strlen(shape.text) - 2, shape.text + 1,
                                view->rank == 1 ? "," : "");
  size_t length = (used / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT;
  memset(header + used, ' ', length - used);
  header[length - 1] = '\n';
  uint8_t version_and_length[] = {1, 0, (uint8_t)(length - PREFIX),
                                  (uint8_t)((length - PREFIX) >> 8)};
  memcpy(header, PC_NPY_MAGIC, sizeof PC_NPY_MAGIC);
  memcpy(header + MAGIC_LENGTH, version_and_length, sizeof version_and_length);
  return length;
}
