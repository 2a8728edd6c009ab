// Running, checking and comparing MLIR.
#include "python/core/core.h"

// A function, and what is given for its arguments.
typedef struct call {
  pc_program *program;
  const pc_function *function;
  pc_tensor *inputs;
  int input_count;
} call;

static void release_call(call *self) {
  for (int i = 0; i < self->input_count; i++)
    pc_tensor_release(&self->inputs[i]);
  free(self->inputs);
  pc_program_free(self->program);
}

// An array is borrowed, and a text is read. `wanted` is its type in the function, if it has one.
static bool read_tensor(PyObject *item, pc_dtype wanted, pc_tensor *tensor) {
  if (PyObject_TypeCheck(item, core_array_type)) {
    tensor->view = ((core_array *)item)->view;
    // Libraries have one type for i64 and index.
    if (wanted == PC_INDEX && tensor->view.dtype == PC_I64)
      tensor->view.dtype = PC_INDEX;
    return true;
  }
  const char *text;
  if (!PyArg_Parse(item, "s", &text))
    return false;
  pc_diag diag;
  pc_status status = pc_tensor_parse(text, wanted, tensor, &diag);
  return status == PC_OK || core_raise(status, &diag);
}

// Reads a tuple into `self->inputs`.
static bool read_tensors(PyObject *items, call *self) {
  self->inputs = calloc((size_t)PyTuple_Size(items) + 1, sizeof *self->inputs);
  if (!self->inputs)
    return PyErr_NoMemory();
  self->input_count = (int)PyTuple_Size(items);
  int typed = self->function ? pc_function_input_count(self->function) : 0;
  for (int i = 0; i < self->input_count; i++)
    if (!read_tensor(PyTuple_GetItem(items, i),
                     i < typed ? pc_function_input_dtype(self->function, i) : PC_F64,
                     &self->inputs[i]))
      return false;
  return true;
}

// Release the call whatever the result.
static bool open_call(const char *label, const char *text, const char *name, PyObject *inputs,
                      call *self) {
  *self = (call){0};
  pc_diag diag;
  pc_status status = pc_program_parse(label, text, strlen(text), &self->program, &diag);
  if (status == PC_OK)
    status = pc_program_function(self->program, name, &self->function, &diag);
  if (status != PC_OK)
    return core_raise(status, &diag);
  return !inputs || read_tensors(inputs, self);
}

static PyObject *take_output(pc_tensor *output, int index) {
  int64_t undefined = pc_tensor_count_undefined(output, NULL);
  if (!undefined)
    return core_take_tensor(output);
  pc_diag diag = {0};
  snprintf(diag.message, sizeof diag.message, "output %d has %lld undefined elements", index,
           (long long)undefined);
  return core_raise(PC_UNDEFINED, &diag);
}

static PyObject *run_call(const call *self) {
  int count = pc_function_output_count(self->function);
  pc_tensor *outputs = calloc((size_t)count + 1, sizeof *outputs);
  if (!outputs)
    return PyErr_NoMemory();
  pc_diag diag;
  PyThreadState *state = PyEval_SaveThread();
  pc_status status =
      pc_run(self->function, NULL, self->inputs, self->input_count, outputs, NULL, &diag);
  PyEval_RestoreThread(state);
  PyObject *results = status == PC_OK ? PyTuple_New(count) : core_raise(status, &diag);
  for (int i = 0; i < count; i++) {
    PyObject *array = results ? take_output(&outputs[i], i) : NULL;
    if (!array || PyTuple_SetItem(results, i, array) != 0)
      Py_CLEAR(results);
    pc_tensor_release(&outputs[i]);
  }
  free(outputs);
  return results;
}

PyObject *core_run(PyObject *module, PyObject *arguments) {
  (void)module;
  const char *text, *name;
  PyObject *inputs;
  if (!PyArg_ParseTuple(arguments, "szO!:run", &text, &name, &PyTuple_Type, &inputs))
    return NULL;
  call self;
  PyObject *results = open_call("program", text, name, inputs, &self) ? run_call(&self) : NULL;
  release_call(&self);
  return results;
}

static PyObject *check_call(const call *self, const call *actual, const char *math,
                            const char *picture) {
  pc_check_options options = {picture, 0};
  pc_report report = {0};
  pc_diag diag;
  PyThreadState *state = PyEval_SaveThread();
  pc_status status = pc_math_bits(math, &options.math, &diag);
  if (status == PC_OK)
    status = pc_check_and_explain(self->function, self->inputs, self->input_count, actual->inputs,
                                  actual->input_count, &options, &report, &diag);
  PyEval_RestoreThread(state);
  return core_outcome(status, &diag, &report);
}

PyObject *core_check(PyObject *module, PyObject *arguments) {
  (void)module;
  const char *text, *name, *math, *picture;
  PyObject *inputs, *outputs;
  if (!PyArg_ParseTuple(arguments, "szO!O!zz:check", &text, &name, &PyTuple_Type, &inputs,
                        &PyTuple_Type, &outputs, &math, &picture))
    return NULL;
  call self, actual = {0};
  bool is_open = open_call("program", text, name, inputs, &self) && read_tensors(outputs, &actual);
  PyObject *outcome = is_open ? check_call(&self, &actual, math, picture) : NULL;
  release_call(&actual);
  release_call(&self);
  return outcome;
}

static PyObject *diff_calls(const call *before, const call *after, const char *math,
                            pc_diff_options *options) {
  options->inputs = before->inputs;
  options->input_count = before->input_count;
  pc_subject subject = pc_function_subject(after->function);
  pc_report report = {0};
  pc_diag diag;
  PyThreadState *state = PyEval_SaveThread();
  pc_status status = pc_math_bits(math, &subject.math, &diag);
  if (status == PC_OK)
    status = pc_diff(before->function, &subject, options, &report, &diag);
  PyEval_RestoreThread(state);
  return core_outcome(status, &diag, &report);
}

PyObject *core_diff(PyObject *module, PyObject *arguments) {
  (void)module;
  const char *before_text, *after_text, *name, *math;
  PyObject *inputs, *assumptions;
  long long seed;
  const char *words[CORE_MOST_WORDS + 1] = {0};
  pc_diff_options options = {.assumptions = words};
  if (!PyArg_ParseTuple(arguments, "sszO!LO!zz:diff", &before_text, &after_text, &name,
                        &PyTuple_Type, &inputs, &seed, &PyTuple_Type, &assumptions, &math,
                        &options.picture) ||
      !core_read_words(assumptions, words))
    return NULL;
  options.seed = (uint64_t)seed;
  options.assumption_count = (int)PyTuple_Size(assumptions);
  call before, after = {0};
  bool is_open = open_call("before", before_text, name, inputs, &before) &&
                 open_call("after", after_text, name, NULL, &after);
  PyObject *outcome = is_open ? diff_calls(&before, &after, math, &options) : NULL;
  release_call(&before);
  release_call(&after);
  return outcome;
}
