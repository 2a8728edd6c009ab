#include "check/diff/op_files.h"

#include "check/compare/subject.h"
#include "check/diff/case_folder.h"
#include "interp/exec/run.h"

#include <unistd.h>

enum { MOST_BYTES_OF_A_VIEW = 1 << 26 };

static json_t *list_of_ints(const int *items, int count) {
  json_t *list = json_array();
  for (int i = 0; i < count; i++)
    pc_json_append(&list, json_integer(items[i]));
  return list;
}

// These set the field of the descriptor `op` in `*object`, which becomes null if memory runs out.
#define PUT_INTS(field, count) put(object, #field, list_of_ints(op->field, count))
#define PUT_INT64S(field, count) put(object, #field, pc_json_integers(op->field, count))

static void put(json_t **object, const char *name, json_t *value) {
  if (json_object_set_new(*object, name, value) != 0) {
    json_decref(*object);
    *object = NULL;
  }
}

static void put_im2col(json_t **object, const pc_im2col_desc *op) {
  PUT_INT64S(strides, op->m_count);
  PUT_INT64S(dilations, op->m_count);
  PUT_INT64S(kernel_size, op->m_count);
  PUT_INT64S(offsets, op->output.rank);
  json_t *lists = json_array();
  for (int c = 0, first = 0; c < op->output.rank; first += op->output_size_counts[c++])
    pc_json_append(&lists, pc_json_integers(op->output_sizes + first, op->output_size_counts[c]));
  put(object, "output_sizes", lists);
  PUT_INTS(batch_pos, op->batch_count);
  PUT_INTS(m_pos, op->m_count);
  PUT_INTS(k_pos, op->k_count);
  PUT_INTS(input_k_perm, op->m_count + op->k_count);
  PUT_INTS(output_perm, op->output.rank);
  PUT_INT64S(input_pad_low, op->input.rank);
  PUT_INT64S(input_pad_high, op->input.rank);
  PUT_INT64S(output_pad_low, op->output.rank);
  PUT_INT64S(output_pad_high, op->output.rank);
}

static void put_pad(json_t **object, const pc_pad_desc *op) {
  PUT_INT64S(low, op->source.rank);
  PUT_INT64S(high, op->source.rank);
}

static void put_transfer(json_t **object, const pc_transfer_desc *op) {
  PUT_INT64S(indices, op->memory.rank);
  PUT_INTS(memory_dim, op->vector.rank);
  json_t *flags = json_array();
  for (int d = 0; d < op->vector.rank; d++)
    pc_json_append(&flags, json_boolean(op->in_bounds[d]));
  put(object, "in_bounds", flags);
}

static void put_conv(json_t **object, const pc_conv_desc *op) {
  PUT_INT64S(strides, PC_CONV_SPATIAL);
  PUT_INT64S(dilations, PC_CONV_SPATIAL);
  PUT_INT64S(pad_low, PC_CONV_SPATIAL);
  PUT_INT64S(pad_high, PC_CONV_SPATIAL);
}

// Gives the op's pad value, or null if it has none.
static uint64_t *put_attributes(json_t **object, pc_descriptor *op) {
  switch (op->entry) {
  case PC_ENTRY_im2col:
    put_im2col(object, &op->im2col);
    return &op->im2col.pad_bits;
  case PC_ENTRY_pad:
    put_pad(object, &op->pad);
    return &op->pad.pad_bits;
  case PC_ENTRY_transfer_read:
    put_transfer(object, &op->transfer_read);
    return &op->transfer_read.pad_bits;
  case PC_ENTRY_conv:
    put_conv(object, &op->conv);
    return &op->conv.pad_bits;
  default:
    put_transfer(object, &op->transfer_write);
    return NULL;
  }
}

// The first of the views whose contents matter.
static int first_operand(const pc_descriptor *op) {
  return op->entry == PC_ENTRY_conv || op->entry == PC_ENTRY_transfer_write ? 0 : 1;
}

typedef struct listing {
  pc_op_files *files;
  pc_descriptor ops[PC_MOST_LISTED_OPS]; // Their views' data is gone.
} listing;

// It declines, so the interpreter runs the op.
static pc_status note_op(void *state, pc_descriptor *op, pc_diag *diag) {
  listing *list = state;
  pc_view_list parts = pc_descriptor_views(op);
  if (list->files->count == PC_MOST_LISTED_OPS)
    return PC_FAIL(diag, PC_LIMIT, "too many ops");
  int index = list->files->count++;
  list->ops[index] = *op;
  for (int i = first_operand(op); i < parts.count; i++) {
    const pc_view *view = parts.views[i];
    if (pc_view_count(view) * (int64_t)pc_dtype_size(view->dtype) > MOST_BYTES_OF_A_VIEW)
      return PC_FAIL(diag, PC_LIMIT, "too large an op");
    PC_TRY(pc_tensor_clone(&(pc_tensor){.view = *view}, &list->files->operands[index][i], diag));
  }
  return PC_FAIL(diag, PC_UNSUPPORTED, "only noted");
}

// `data` may be null.
static pc_status put_tensor(json_t **object, const char *folder, int index, const char *name,
                            const pc_view *view, const pc_tensor *data, pc_diag *diag) {
  json_t *entry = json_pack("{ss}", "dtype", pc_dtype_name(view->dtype));
  pc_path file = pc_path_format("op%d-%s.npy", index, name);
  put(&entry, "shape", pc_json_integers(view->shape, view->rank));
  if (data)
    put(&entry, "file", json_string(file.text));
  put(object, name, entry);
  return data ? pc_tensor_save(data, pc_path_format("%s/%s", folder, file.text).text, diag) : PC_OK;
}

static pc_status describe_op(listing *list, int index, json_t **object, pc_diag *diag) {
  pc_descriptor *op = &list->ops[index];
  const char *folder = list->files->folder;
  pc_view_list parts = pc_descriptor_views(op);
  *object = json_pack("{ss}", "op", pc_entry_name(op->entry));
  put(object, "actual", json_sprintf("op%d-actual.npy", index));
  for (int i = 0; i < parts.count; i++)
    PC_TRY(put_tensor(object, folder, index, parts.names[i], parts.views[i],
                      i >= first_operand(op) ? &list->files->operands[index][i] : NULL, diag));
  pc_tensor padding = {.view = {put_attributes(object, op), parts.views[1]->dtype, .rank = 0}};
  return padding.view.data
             ? put_tensor(object, folder, index, "pad_value", &padding.view, &padding, diag)
             : PC_OK;
}

static pc_status save_list(listing *list, pc_diag *diag) {
  json_t *ops = json_array();
  pc_status status = PC_OK;
  for (int i = 0; i < list->files->count && status == PC_OK; i++) {
    json_t *object;
    status = describe_op(list, i, &object, diag);
    pc_json_append(&ops, object);
  }
  if (status == PC_OK)
    status = pc_json_save(pc_path_format("%s/ops.json", list->files->folder).text, ops, diag);
  json_decref(ops);
  return status;
}

static pc_backend relay_for_ops(pc_relay *relay) {
  pc_backend table = pc_relay_backend(relay, (1U << PC_ENTRY_solve) - 1);
  table.name = "the command";
  return table;
}

pc_status pc_write_op_files(const char *folder, const pc_request *request, pc_op_files *files,
                            pc_diag *diag) {
  *files = (pc_op_files){.folder = folder};
  listing list = {.files = files};
  pc_relay relay = {note_op, &list};
  pc_backend noter = relay_for_ops(&relay);
  pc_tensors inputs = {request->input_count, (pc_tensor *)request->inputs}, outputs;
  pc_run_report report = {0};
  pc_status status = pc_run_into(request->function, &noter, &inputs, &outputs, &report, diag);
  pc_tensors_release(&outputs);
  if (status == PC_OK && files->count > 0 && report.declined_ops == files->count)
    return save_list(&list, diag);
  pc_release_op_files(files);
  return PC_OK;
}

void pc_release_op_files(pc_op_files *files) {
  for (; files->count > 0; files->count--)
    for (int i = 0; i < PC_MAX_DESCRIPTOR_VIEWS; i++)
      pc_tensor_release(&files->operands[files->count - 1][i]);
}

static pc_path result_stem(const pc_op_files *files, int index) {
  return pc_path_format("%s/op%d-actual", files->folder, index);
}

bool pc_has_op_results(const pc_op_files *files) {
  return files->count > 0 && pc_has_actual(result_stem(files, 0).text);
}

typedef struct replay {
  const pc_op_files *files;
  int next;
  pc_response *response;
} replay;

static bool holds_same(const pc_view *view, const pc_view *listed) {
  if (view->dtype != listed->dtype || !pc_view_same_shape(view, listed))
    return false;
  PC_FOR_EACH_POSITION (position, view)
    if (pc_view_load(view, position) != pc_view_load(listed, position))
      return false;
  return true;
}

static pc_status give_result(void *state, pc_descriptor *op, pc_diag *diag) {
  replay *job = state;
  int index = job->next++;
  pc_view_list parts = pc_descriptor_views(op);
  // The command's result for right operands would hide that an earlier op was wrong.
  for (int i = first_operand(op); i < parts.count; i++)
    if (index >= job->files->count ||
        !holds_same(parts.views[i], &job->files->operands[index][i].view))
      return PC_FAIL(diag, PC_UNSUPPORTED, "an earlier op's result differs from the reference's");
  pc_tensor result;
  const pc_view *target = parts.views[0];
  pc_status status = pc_load_actual(result_stem(job->files, index).text, target, &result, diag);
  if (status == PC_OK) {
    if (result.view.dtype == target->dtype && pc_view_same_shape(&result.view, target))
      pc_view_copy(target, &result.view, NULL);
    else
      status = PC_FAIL(diag, PC_WRONG, "the result of op %d is a %s, not a %s", index,
                       pc_view_format_type(&result.view).text, pc_view_format_type(target).text);
    pc_tensor_release(&result);
  }
  job->response->is_invalid = status == PC_WRONG;
  return status;
}

pc_status pc_run_with_op_results(const pc_op_files *files, const pc_request *request,
                                 pc_response *response, pc_diag *diag) {
  replay job = {files, 0, response};
  pc_relay relay = {give_result, &job};
  pc_backend results = relay_for_ops(&relay);
  return pc_run_in_place_of(NULL, &results, request, response, diag);
}
