#include "interp/tensor/tensor_text.h"

#include "interp/base/checked.h"
#include "interp/tensor/tensor_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char separators[] = " \t\r\n,[]";

// type = (extent "x")* dtype
static bool parse_type(pc_span text, pc_view *type) {
  *type = (pc_view){0};
  const char *at = text.start, *end = at + text.length;
  while (at < end && isdigit((unsigned char)*at) && type->rank < PC_MAX_RANK) {
    char *after;
    type->shape[type->rank++] = strtoll(at, &after, 10);
    if (*after != 'x')
      return false;
    at = after + 1;
  }
  return pc_dtype_from_name((pc_span){at, (size_t)(end - at)}, &type->dtype);
}

bool pc_parse_bare_type(const char *text, pc_view *type) {
  return parse_type((pc_span){text, strlen(text)}, type);
}

pc_status pc_check_stated_dtype(pc_dtype stated, pc_dtype wanted, pc_diag *diag) {
  if (stated == wanted || (stated == PC_I64 && wanted == PC_INDEX))
    return PC_OK;
  return PC_FAIL(diag, PC_INVALID, "the value is %s, but %s is needed", pc_dtype_name(stated),
                 pc_dtype_name(wanted));
}

// A number that overflows is a slip, and so is "inf" in a type that has only NaN.
static bool is_meant(pc_span word, double value) {
  const char *text = word.start + (*word.start == '+' || *word.start == '-');
  bool gives_bits = strncasecmp(text, "0x", 2) == 0 && !memchr(word.start, 'p', word.length) &&
                    !memchr(word.start, 'P', word.length);
  return isfinite(value) || gives_bits ||
         tolower((unsigned char)*text) == (isnan(value) ? 'n' : 'i');
}

static pc_status parse_element(pc_span word, pc_dtype dtype, uint64_t *bits, pc_diag *diag) {
  bool is_valid = pc_scalar_parse(word, dtype, bits);
  if (is_valid && pc_dtype_is_float(dtype))
    is_valid = is_meant(word, pc_float_decode(dtype, *bits));
  if (!is_valid)
    return PC_FAIL(diag, PC_INVALID, "'%.*s' is not a valid %s", PC_SPAN_ARGS(word),
                   pc_dtype_name(dtype));
  return PC_OK;
}

static bool next_word(pc_span *word) {
  word->start += word->length;
  word->start += strspn(word->start, separators);
  word->length = strcspn(word->start, separators);
  return word->length > 0;
}

// The words are checked and counted first, so that a slip in a huge type costs no memory.
static pc_status parse_elements(const char *text, const pc_view *type, pc_tensor *tensor,
                                pc_diag *diag) {
  int64_t wanted, found = 0;
  uint64_t bits = 0;
  PC_TRY(pc_check_shape(type->dtype, type->rank, type->shape, &wanted, diag));
  for (pc_span word = {text, 0}; next_word(&word); found++)
    PC_TRY(parse_element(word, type->dtype, &bits, diag));
  if (found != 1 && found != wanted)
    return PC_FAIL(diag, PC_INVALID, "%s has %" PRId64 " elements, but %" PRId64 " are given",
                   pc_view_format_type(type).text, wanted, found);
  PC_TRY(pc_tensor_create_like(type, tensor, diag));
  if (found == 1)
    return pc_tensor_fill(tensor, (pc_scalar){.bits = bits}, diag);
  int64_t index = 0;
  for (pc_span word = {text, 0}; next_word(&word); index++) {
    pc_scalar_parse(word, type->dtype, &bits);
    pc_store_bits(tensor->view.data, pc_dtype_size(type->dtype), index, bits);
  }
  return PC_OK;
}

static pc_status load_typed(const char *path, const pc_view *type, pc_tensor *tensor,
                            pc_diag *diag) {
  if (pc_path_is_raw(path))
    return pc_raw_load(path, type, tensor, diag);
  PC_TRY(pc_npy_load(path, type->dtype, tensor, diag));
  if (!pc_view_same_shape(&tensor->view, type))
    return PC_FAIL(diag, PC_INVALID, "%s holds %s, not %s", path,
                   pc_view_format_type(&tensor->view).text, pc_view_format_type(type).text);
  return PC_OK;
}

static pc_status parse_value(const char *text, pc_dtype dtype, pc_tensor *tensor, pc_diag *diag) {
  if (text[0] == '@')
    return pc_npy_load(text + 1, dtype, tensor, diag);

  pc_view type = {.dtype = dtype};
  const char *equals = strchr(text, '=');
  if (equals) {
    pc_span prefix = {text, (size_t)(equals - text)};
    if (!parse_type(prefix, &type))
      return PC_FAIL(diag, PC_INVALID, "'%.*s' is not a type such as 2x3xf32, of rank %d at most",
                     PC_SPAN_ARGS(prefix), PC_MAX_RANK);
    PC_TRY(pc_check_stated_dtype(type.dtype, dtype, diag));
    type.dtype = dtype;
    text = equals + 1;
    if (text[0] == '@')
      return load_typed(text + 1, &type, tensor, diag);
  } else if (pc_path_is_npy(text)) {
    return PC_FAIL(diag, PC_INVALID, "a file needs an @ before it: @%s", text);
  }
  return parse_elements(text, &type, tensor, diag);
}

pc_status pc_tensor_parse_or_map(const char *text, pc_dtype dtype, pc_tensor *tensor,
                                 pc_diag *diag) {
  *tensor = (pc_tensor){0};
  pc_status status = parse_value(text, dtype, tensor, diag);
  if (status != PC_OK)
    pc_tensor_release(tensor);
  return status;
}

pc_status pc_tensor_parse(const char *text, pc_dtype dtype, pc_tensor *tensor, pc_diag *diag) {
  PC_TRY(pc_tensor_parse_or_map(text, dtype, tensor, diag));
  pc_status status = pc_tensor_make_private(tensor, diag);
  if (status != PC_OK)
    pc_tensor_release(tensor);
  return status;
}

// How many inner dims, the outermost aside, are at their first (or last) position.
static int dims_at_edge(const pc_view *view, const int64_t *position, bool at_end) {
  int count = 0;
  for (int d = view->rank - 1; d > 0 && position[d] == (at_end ? view->shape[d] - 1 : 0); d--)
    count++;
  return count;
}

void pc_tensor_print(const pc_tensor *tensor, FILE *stream) {
  const pc_view *view = &tensor->view;
  fprintf(stream, "%s=", pc_view_format_type(view).text);
  PC_FOR_EACH_POSITION (position, view) {
    if (ferror(stream))
      return;
    pc_scalar element = pc_tensor_get(tensor, pc_view_offset(view, position));
    fprintf(stream, "%s%.*s%s%.*s", view->rank && position[view->rank - 1] ? " " : "",
            dims_at_edge(view, position, false), "[[[[[[[[",
            element.is_undefined ? "?" : pc_scalar_format(view->dtype, element.bits).text,
            dims_at_edge(view, position, true), "]]]]]]]]");
  }
}
