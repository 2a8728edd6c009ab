#include "tests/simt/support.h"

pc_tensors draw_buffers(const pc_function *function, uint64_t seed) {
  pc_random random = pc_random_for(seed, 0);
  const pc_values *arguments = &function->body->arguments;
  pc_tensors buffers = {0};
  CHECK_OK(pc_tensors_grow(&buffers, arguments->count, &diag));
  for (int i = 0; i < arguments->count; i++) {
    const pc_type *type = arguments->items[i]->type;
    pc_tensor *buffer = &buffers.items[i];
    CHECK_OK(pc_tensor_create(type->dtype, type->rank, type->shape, buffer, &diag));
    for (int64_t j = 0; j < pc_tensor_count(buffer); j++)
      pc_store_bits(
          buffer->view.data, pc_dtype_size(type->dtype), j,
          pc_scalar_from_int(type->dtype, PC_PICK(&random, ((int[]){-3, -2, -1, 1, 2, 3}))));
  }
  return buffers;
}

pc_status launch_text(const char *text, pc_launch_grid grid, const pc_tensors *inputs,
                      pc_tensors *outputs) {
  pc_program *program = parse_program(text);
  pc_cell *cells = keep(calloc((size_t)inputs->count + 1, sizeof *cells));
  *outputs = (pc_tensors){0};
  CHECK_OK(pc_tensors_grow(outputs, inputs->count, &diag));
  for (int i = 0; i < inputs->count; i++) {
    CHECK_OK(pc_tensor_clone(&inputs->items[i], &outputs->items[i], &diag));
    cells[i].tensor = outputs->items[i];
  }
  diag = (pc_diag){0};
  pc_exec caller = {.options = &(pc_run_options){0},
                    .report = &(pc_run_report){0},
                    .diag = &diag,
                    .steps = &(pc_steps){0}};
  pc_status status = pc_launch(&caller, main_function(program), &grid, cells, NULL);
  pc_program_free(program);
  return status;
}

const char *kernel_text(int count, const char *body) {
  const char *constants = "";
  for (int i = 0; i <= 4; i++)
    constants = text_of("%s %%c%d = arith.constant %d : index %%i%d = arith.constant %d : i32",
                        constants, i, i, i, i);
  return text_of(
      "func.func @main(%%out: memref<%dxi32>) {\n"
      "%s %%t = gpu.thread_id x %%w = gpu.block_id x"
      " %%ti = arith.index_cast %%t : index to i32 %%wi = arith.index_cast %%w : index to i32"
      " %%shared = memref.alloc() : memref<8xi32, 3>\n%s\nreturn\n}",
      count, constants, body);
}

const char *run_kernel(pc_launch_grid grid, int count, const char *body) {
  pc_tensors inputs = {0}, outputs;
  CHECK_OK(pc_tensors_grow(&inputs, 1, &diag));
  CHECK_OK(pc_tensor_create_undefined(PC_I32, 1, (int64_t[]){count}, inputs.items, &diag));
  pc_status status = launch_text(kernel_text(count, body), grid, &inputs, &outputs);
  CHECK_THAT(status == PC_OK || status == PC_UNDEFINED, "%s", diag.message);
  const char *text =
      status == PC_OK ? text_of("[%s]", strchr(tensor_text(outputs.items), '=') + 1) : NULL;
  pc_tensors_release(&inputs);
  pc_tensors_release(&outputs);
  return text;
}

const char *must_run(pc_launch_grid grid, int count, const char *body) {
  const char *text = run_kernel(grid, count, body);
  CHECK_THAT(text, "%s", diag.message);
  return text;
}
