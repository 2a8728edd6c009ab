#include "interp/ops/memref.h"

// Whether each stride steps over all that the smaller ones reach.
static bool elements_are_distinct(const pc_view *view) {
  for (int d = 0; d < view->rank; d++) {
    int64_t reach = 0;
    for (int other = 0; other < view->rank; other++)
      if (other != d && view->strides[other] <= view->strides[d])
        reach += pc_max(view->shape[other] - 1, 0) * view->strides[other];
    if (view->shape[d] > 1 && view->strides[d] <= reach)
      return false;
  }
  return true;
}

pc_status pc_memref_allocate(const pc_type *type, const int64_t *shape, pc_tensor *memref,
                             pc_diag *diag) {
  if (!type->has_layout)
    return pc_tensor_create_undefined(type->dtype, type->rank, shape, memref, diag);

  pc_view view = {.dtype = type->dtype, .rank = type->rank};
  int64_t span = 1;
  for (int d = type->rank - 1; d >= 0; d--) {
    view.shape[d] = shape[d];
    view.strides[d] = type->strides[d] == PC_DYNAMIC ? span : type->strides[d];
    int64_t reach;
    if (view.strides[d] < 0 ||
        !pc_checked_product((int64_t[]){pc_max(shape[d] - 1, 0), view.strides[d]}, 2, &reach))
      return PC_FAIL(diag, PC_UNSUPPORTED, "the strides of %s are negative or too large",
                     pc_type_format(type).text);
    span += reach;
  }
  if (!elements_are_distinct(&view))
    return PC_FAIL(diag, PC_UNSUPPORTED, "with the shape %s, the elements of %s overlap",
                   pc_format_list(shape, type->rank).text, pc_type_format(type).text);
  PC_TRY(pc_tensor_create_undefined(type->dtype, 1, &span, memref, diag));
  view.data = memref->view.data;
  memref->view = view;
  return PC_OK;
}
