#include "check/inputs/inputs.h"

#include "check/support/archive.h"
#include "interp/exec/run.h"
#include "interp/exec/steps.h"
#include "interp/tensor/tensor_text.h"

typedef pc_status input_reader(const void *values, int index, pc_dtype dtype, pc_tensor *entry,
                               pc_diag *diag);

static pc_status read_text(const void *values, int index, pc_dtype dtype, pc_tensor *entry,
                           pc_diag *diag) {
  const char *text = ((const char *const *)values)[index];
  if (!pc_parse_bare_type(text, &entry->view))
    return pc_read_value(text, dtype, entry, diag);
  PC_TRY(pc_check_stated_dtype(entry->view.dtype, dtype, diag));
  entry->view.dtype = dtype;
  return PC_OK;
}

static pc_status copy_tensor(const void *values, int index, pc_dtype dtype, pc_tensor *entry,
                             pc_diag *diag) {
  const pc_tensor *tensor = (const pc_tensor *)values + index;
  const pc_view *view = &tensor->view;
  (void)dtype;
  if (!view->data) {
    entry->view = *view;
    return pc_check_shape(view->dtype, view->rank, view->shape, &(int64_t){0}, diag);
  }
  PC_TRY(pc_check_callers_view(view, diag));
  return pc_tensor_clone(tensor, entry, diag);
}

static pc_status gather_inputs(const pc_function *function, input_reader *read, const void *values,
                               int count, pc_given_inputs *given, pc_diag *diag) {
  const pc_values *arguments = &function->body->arguments;
  *given = (pc_given_inputs){0};
  if (count > arguments->count)
    return PC_FAIL(diag, PC_INVALID, "@%s takes %d inputs, but %d are given", function->name,
                   arguments->count, count);
  PC_TRY(pc_check_static_limits(function, diag));
  PC_TRY(pc_tensors_grow(given, arguments->count, diag));
  for (int i = 0; i < arguments->count; i++) {
    const pc_type *type = arguments->items[i]->type;
    pc_view *view = &given->items[i].view;
    *view = pc_type_view(type);
    if (i >= count)
      continue;
    pc_status status = read(values, i, type->dtype, &given->items[i], diag);
    if (status == PC_OK &&
        (view->dtype != type->dtype || !pc_type_admits_shape(type, view->rank, view->shape)))
      status = PC_FAIL(diag, PC_INVALID, "it is %s, but the function takes %s",
                       pc_view_format_type(view).text, pc_type_format(type).text);
    if (status != PC_OK) {
      pc_diag_prefix(diag, "input %d", i);
      return status;
    }
  }
  return PC_OK;
}

pc_status pc_read_given_inputs(const pc_function *function, const char *const *values, int count,
                               pc_given_inputs *given, pc_diag *diag) {
  return gather_inputs(function, read_text, (const void *)values, count, given, diag);
}

pc_status pc_copy_given_inputs(const pc_function *function, const pc_tensor *tensors, int count,
                               pc_given_inputs *given, pc_diag *diag) {
  return gather_inputs(function, copy_tensor, tensors, count, given, diag);
}

static bool is_open_integer(const pc_tensor *entry) {
  return !entry->storage && entry->view.rank == 0 && !pc_dtype_is_float(entry->view.dtype);
}

int pc_count_open_choices(const pc_given_inputs *given) {
  int count = 0;
  for (int i = 0; i < given->count; i++)
    count += is_open_integer(&given->items[i]) +
             pc_count_dynamic(given->items[i].view.shape, given->items[i].view.rank);
  return count;
}

pc_status pc_complete_inputs(const pc_given_inputs *given, pc_filler *filler, pc_tensors *inputs,
                             pc_diag *diag) {
  *inputs = (pc_tensors){0};
  PC_TRY(pc_tensors_grow(inputs, given->count, diag));
  for (int i = 0; i < given->count; i++) {
    if (given->items[i].storage)
      inputs->items[i] = pc_tensor_share(&given->items[i]);
    else
      PC_TRY(pc_tensor_create_like(&given->items[i].view, &inputs->items[i], diag));
  }
  // Only now, so that inputs which do not fit together are refused at once.
  for (int i = 0; i < given->count; i++) {
    filler->argument = i;
    if (!given->items[i].storage)
      pc_fill(filler, &inputs->items[i].view);
  }
  return PC_OK;
}
