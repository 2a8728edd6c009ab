#include "interp/exec/arguments.h"

static const pc_layout *layout_of(const pc_exec *exec, const pc_tensor *inputs, int index) {
  const pc_value *argument = exec->function->body->arguments.items[index];
  return argument->type->kind == PC_MEMREF && !argument->binding ? pc_tensor_layout(&inputs[index])
                                                                 : NULL;
}

// Changes the strides of a bound argument's view, and returns its offset.
static int64_t place(const pc_type *type, const pc_layout *layout, pc_view *view) {
  if (!type->has_layout)
    return 0;
  for (int d = 0; d < view->rank && layout->has_strides; d++)
    view->strides[d] = type->strides[d] == PC_DYNAMIC ? layout->strides[d] : type->strides[d];
  return type->offset == PC_DYNAMIC ? layout->offset : type->offset;
}

static pc_status lay_out_buffer(const pc_exec *exec, const pc_tensor *inputs, int owner) {
  const pc_values *arguments = &exec->function->body->arguments;
  PC_SCOPED pc_tensor buffer = {0};
  int64_t size = 0;
  // The first round finds the size.
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < arguments->count; i++) {
      const pc_layout *layout = layout_of(exec, inputs, i);
      if (!layout || layout->buffer != owner)
        continue;
      pc_view view = pc_cell_of(exec, arguments->items[i])->tensor.view;
      int64_t offset = place(arguments->items[i]->type, layout, &view);
      size = pc_max(size, offset + pc_max(pc_view_span(&view), 1));
      if (round == 0)
        continue;
      if (!buffer.storage)
        PC_TRY(pc_tensor_create_undefined(view.dtype, 1, &size, &buffer, exec->diag));
      view.data = (char *)buffer.view.data + (size_t)offset * pc_dtype_size(view.dtype);
      pc_tensor *bound = pc_vacate(exec, arguments->items[i]);
      *bound = pc_tensor_share(&(pc_tensor){view, buffer.storage});
      PC_TRY(pc_tensor_copy(bound, &inputs[i], NULL, exec->diag));
    }
  }
  return PC_OK;
}

pc_status pc_lay_out_arguments(const pc_exec *exec, const pc_tensor *inputs) {
  for (int i = 0; i < exec->function->body->arguments.count; i++) {
    const pc_layout *layout = layout_of(exec, inputs, i);
    bool is_first = layout;
    for (int earlier = 0; earlier < i && is_first; earlier++)
      is_first = !layout_of(exec, inputs, earlier) ||
                 layout_of(exec, inputs, earlier)->buffer != layout->buffer;
    if (is_first)
      PC_TRY(lay_out_buffer(exec, inputs, layout->buffer));
  }
  return PC_OK;
}
