// A Python function as a backend's `solve`.
#include "python/core/core.h"

#include <pthread.h>

typedef struct kernel {
  PyObject *callable, *name, *space, *device;
  bool takes_output, is_guarded;
  int64_t overread;
  // The thread that calls it keeps one Python state, or thread-local data would last for one call.
  bool holds_thread;
  pthread_t thread;
} kernel;

static pc_status fail(pc_status status, pc_diag *diag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static pc_status fail(pc_status status, pc_diag *diag, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *diag = (pc_diag){0};
  vsnprintf(diag->message, sizeof diag->message, format, arguments);
  va_end(arguments);
  return status;
}

// The kernel's own exceptions never get here.
static pc_status fail_with_exception(pc_diag *diag) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  PyObject *words = value ? PyObject_Repr(value) : NULL;
  const char *text = words ? PyUnicode_AsUTF8AndSize(words, NULL) : NULL;
  fail(PC_SYSTEM, diag, "cannot call the kernel: %s", text ? text : "no reason is known");
  Py_XDECREF(words);
  Py_XDECREF(type);
  Py_XDECREF(value);
  Py_XDECREF(traceback);
  PyErr_Clear();
  return PC_SYSTEM;
}

// (the problem as JSON, the inputs..., and perhaps the output)
static PyObject *list_arguments(const kernel *self, const pc_problem_desc *op) {
  int count = op->input_count + self->takes_output;
  PyObject *arguments = PyTuple_New(1 + count);
  for (int i = 0; arguments && i <= count; i++) {
    PyObject *item;
    if (i == 0) {
      char *json = pc_problem_json(&op->problem);
      item = json ? PyUnicode_FromString(json) : PyErr_NoMemory();
      free(json);
    } else if (i <= op->input_count) {
      item = core_copy_operand(&op->inputs[i - 1], self->is_guarded, self->overread);
    } else {
      item = core_copy_operand(&op->output, self->is_guarded, 0);
    }
    if (!item || PyTuple_SetItem(arguments, i, item) != 0)
      Py_CLEAR(arguments);
  }
  return arguments;
}

static const core_array *operand(PyObject *arguments, int index) {
  return (const core_array *)PyTuple_GetItem(arguments, 1 + index);
}

// `answer` is the result, which has the output's type and shape; or else (status, message).
static pc_status collect(const kernel *self, const pc_problem_desc *op, PyObject *arguments,
                         PyObject *answer, pc_diag *diag) {
  for (int i = 0; i < op->input_count; i++)
    if (!core_is_unchanged(operand(arguments, i), &op->inputs[i]))
      return fail(PC_WRONG, diag, "the kernel changed its input `%s`, or wrote beside it",
                  pc_operand_name(&op->problem, i));
  if (!PyObject_TypeCheck(answer, core_array_type)) {
    int status;
    const char *message;
    return PyArg_Parse(answer, "(is)", &status, &message)
               ? fail((pc_status)status, diag, "%s", message)
               : fail_with_exception(diag);
  }
  if (self->takes_output) {
    const core_array *output = operand(arguments, op->input_count);
    pc_copy_elements(&op->output, &output->view, diag);
    if (!core_is_unchanged(output, &op->output))
      return fail(PC_WRONG, diag, "the kernel wrote beside `out`, or into a gap of it");
  }
  return pc_copy_elements(&op->output, &((const core_array *)answer)->view, diag);
}

static pc_status solve(void *state, const pc_problem_desc *op, pc_diag *diag) {
  kernel *self = state;
  PyGILState_STATE lock = PyGILState_Ensure();
  if (!self->holds_thread) {
    PyGILState_Ensure();
    self->holds_thread = true;
    self->thread = pthread_self();
  }
  PyObject *arguments = list_arguments(self, op);
  PyObject *answer = arguments ? PyObject_CallObject(self->callable, arguments) : NULL;
  pc_status status =
      answer ? collect(self, op, arguments, answer, diag) : fail_with_exception(diag);
  Py_XDECREF(answer);
  Py_XDECREF(arguments);
  PyGILState_Release(lock);
  return status;
}

static void close_kernel(void *state) {
  kernel *self = state;
  // A kernel that hung may return when Python has already ended.
  if (!Py_IsInitialized())
    return;
  PyGILState_STATE lock = PyGILState_Ensure();
  Py_XDECREF(self->callable);
  Py_XDECREF(self->name);
  Py_XDECREF(self->space);
  Py_XDECREF(self->device);
  if (self->holds_thread && pthread_equal(self->thread, pthread_self()))
    PyGILState_Release(PyGILState_LOCKED);
  PyGILState_Release(lock);
  free(self);
}

static const char *read_text(PyObject *description, const char *name, PyObject **held) {
  *held = PyObject_GetAttrString(description, name);
  return *held ? PyUnicode_AsUTF8AndSize(*held, NULL) : NULL;
}

static bool read_number(PyObject *description, const char *name, int64_t *number) {
  PyObject *value = PyObject_GetAttrString(description, name);
  *number = value ? PyLong_AsLongLong(value) : -1;
  Py_XDECREF(value);
  return !PyErr_Occurred();
}

bool core_open_kernel(PyObject *description, bool is_guarded, pc_backend *table) {
  kernel *self = calloc(1, sizeof *self);
  if (!self)
    return PyErr_NoMemory();
  self->callable = Py_NewRef(description);
  self->is_guarded = is_guarded;
  *table = (pc_backend){
      .version = PC_BACKEND_VERSION, .state = self, .solve = solve, .close = close_kernel};
  int64_t takes_output;
  if (!(table->name = read_text(description, "name", &self->name)) ||
      !(table->space = read_text(description, "space", &self->space)) ||
      !(table->device = read_text(description, "place", &self->device)) ||
      !read_number(description, "takes_output", &takes_output) ||
      !read_number(description, "overread", &self->overread)) {
    pc_backend_close(table);
    return false;
  }
  self->takes_output = takes_output != 0;
  table->overread = (uint16_t)self->overread;
  return true;
}
