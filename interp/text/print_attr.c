// Attributes as MLIR text.
#include "interp/text/printer.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

static void print_element(pc_dtype dtype, uint64_t bits, FILE *stream) {
  if (dtype == PC_I1) {
    fputs(bits ? "true" : "false", stream);
  } else if (pc_dtype_is_float(dtype) && !isfinite(pc_float_decode(dtype, bits))) {
    fprintf(stream, "0x%" PRIX64, bits);
  } else {
    pc_scalar_text number = pc_scalar_format(dtype, bits);
    // MLIR wants a point in every float.
    bool lacks_point = pc_dtype_is_float(dtype) && !strchr(number.text, '.');
    int digits = (int)strcspn(number.text, "e");
    fprintf(stream, "%.*s%s%s", digits, number.text, lacks_point ? ".0" : "", number.text + digits);
  }
}

static void print_elements(const pc_view *view, int dim, int64_t offset, FILE *stream) {
  if (dim == view->rank) {
    print_element(view->dtype, pc_load_bits(view->data, pc_dtype_size(view->dtype), offset),
                  stream);
    return;
  }
  fputc('[', stream);
  for (int64_t i = 0; i < view->shape[dim]; i++) {
    fputs(i ? ", " : "", stream);
    print_elements(view, dim + 1, offset + i * view->strides[dim], stream);
  }
  fputc(']', stream);
}

static void print_dense(const pc_attr *attr, FILE *stream) {
  pc_view view = pc_attr_view(attr);
  fputs("dense<", stream);
  if (attr->count > 0)
    print_elements(&view, attr->count == 1 ? view.rank : 0, 0, stream);
  fputs("> : ", stream);
  pc_type_print(attr->type, stream);
}

void pc_print_symbol(const char *name, FILE *stream) {
  bool is_bare = isalpha((unsigned char)*name) || *name == '_';
  for (const char *c = name; *c; c++)
    is_bare &= isalnum((unsigned char)*c) || strchr("_$.", *c);
  fprintf(stream, is_bare ? "@%s" : "@\"%s\"", name);
}

void pc_attr_print(const pc_attr *attr, FILE *stream) {
  switch (attr->kind) {
  case PC_ATTR_UNIT:
    fputs("unit", stream);
    break;
  case PC_ATTR_SCALAR:
    print_element(attr->type->dtype, attr->bits, stream);
    if (attr->type->dtype != PC_I1)
      fprintf(stream, " : %s", pc_dtype_name(attr->type->dtype));
    break;
  case PC_ATTR_DENSE:
    print_dense(attr, stream);
    break;
  case PC_ATTR_INTS:
    fprintf(stream, "array<%s", pc_dtype_name(attr->type->dtype));
    for (int i = 0; i < attr->count; i++) {
      fputs(i ? ", " : ": ", stream);
      print_element(attr->type->dtype, pc_truncate(attr->type->dtype, (uint64_t)attr->ints[i]),
                    stream);
    }
    fputc('>', stream);
    break;
  case PC_ATTR_LIST:
    fputc('[', stream);
    for (int i = 0; i < attr->count; i++) {
      const pc_attr *item = attr->items[i];
      fputs(i ? ", " : "", stream);
      if (item->kind == PC_ATTR_SCALAR && item->type->dtype == PC_I64)
        print_element(PC_I64, item->bits, stream);
      else
        pc_attr_print(item, stream);
    }
    fputc(']', stream);
    break;
  case PC_ATTR_MAP:
    pc_map_print(attr->map, stream);
    break;
  case PC_ATTR_STRING:
    fprintf(stream, "\"%s\"", attr->text);
    break;
  case PC_ATTR_SYMBOL:
    pc_print_symbol(attr->text, stream);
    break;
  case PC_ATTR_OPAQUE:
    fputs(attr->text, stream);
    break;
  }
}
