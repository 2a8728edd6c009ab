// What all subjects share, and the interpreter as one.
#include "check/compare/subject.h"

#include "interp/tensor/tensors.h"

#include <stdlib.h>

const char *pc_subject_kind_name(pc_subject_kind kind) {
  static const char *const names[] = {"callback", "backend", "opt", "exec", "compile"};
  return names[kind];
}

pc_status pc_allocate_outputs(pc_response *response, pc_diag *diag) {
  for (int i = 0; i < response->output_count; i++) {
    pc_tensor *output = &response->outputs[i];
    pc_view like = output->view;
    pc_tensor_release(output);
    PC_TRY(pc_tensor_create(like.dtype, like.rank, like.shape, output, diag));
    memset(output->view.data, PC_POISON_BYTE,
           (size_t)pc_view_count(&like) * pc_dtype_size(like.dtype));
  }
  return PC_OK;
}

void pc_response_release(pc_response *response) {
  pc_tensors_release(&(pc_tensors){response->output_count, response->outputs});
  free(response->text);
  *response = (pc_response){0};
}

void pc_close_subject(pc_subject *subject) {
  if (subject->close)
    subject->close(subject);
  *subject = (pc_subject){0};
}

pc_status pc_require_backend_use(const pc_backend *backend, const pc_run_report *use,
                                 pc_diag *diag) {
  if (!backend || use->backend_ops > 0)
    return PC_OK;
  return PC_FAIL(diag, PC_UNSUPPORTED, "no op ran on %s: %s",
                 backend->name ? backend->name : "the backend",
                 use->declined_ops ? use->declined_reason
                                   : "the function runs no im2col, pad, transfer or convolution");
}

static pc_status interpret(const pc_subject *self, const pc_request *request, pc_response *response,
                           pc_diag *diag) {
  return pc_run_in_place_of(self->state, NULL, request, response, diag);
}

pc_subject pc_function_subject(const pc_function *function) {
  return (pc_subject){"interp", (void *)function, interpret, .kind = PC_SUBJECT_BACKEND};
}
