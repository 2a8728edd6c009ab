// One problem: its parameters, its right result, and the verdict on another.
#include "python/core/core.h"

PyObject *core_describe(PyObject *module, PyObject *arguments) {
  (void)module;
  const char *text;
  if (!PyArg_ParseTuple(arguments, "s:describe", &text))
    return NULL;
  pc_problem problem;
  pc_diag diag;
  pc_status status = pc_problem_parse(text, &problem, &diag);
  if (status != PC_OK)
    return core_raise(status, &diag);
  char *json = pc_problem_json(&problem);
  PyObject *result =
      json ? Py_BuildValue("(ss)", pc_format_problem(&problem).text, json) : PyErr_NoMemory();
  free(json);
  return result;
}

PyObject *core_check_space(PyObject *module, PyObject *arguments) {
  (void)module;
  const char *text;
  if (!PyArg_ParseTuple(arguments, "s:check_space", &text))
    return NULL;
  pc_diag diag;
  pc_status status = pc_check_space(text, &diag);
  return status == PC_OK ? Py_NewRef(Py_None) : core_raise(status, &diag);
}

// The views borrow from `inputs`, a tuple of arrays.
static bool read_problem(const char *text, PyObject *inputs, const char *math, pc_problem_desc *op,
                         unsigned *math_bits) {
  *op = (pc_problem_desc){0};
  pc_diag diag;
  pc_status status = pc_problem_parse(text, &op->problem, &diag);
  if (status == PC_OK)
    status = pc_math_bits(math, math_bits, &diag);
  if (status != PC_OK)
    return core_raise(status, &diag);
  if (PyTuple_Size(inputs) > PC_MAX_PROBLEM_INPUTS)
    return PyErr_Format(PyExc_TypeError, "a problem has at most %d inputs", PC_MAX_PROBLEM_INPUTS);
  for (; op->input_count < PyTuple_Size(inputs); op->input_count++) {
    core_array *array;
    if (!PyArg_Parse(PyTuple_GetItem(inputs, op->input_count), "O!", core_array_type, &array))
      return false;
    op->inputs[op->input_count] = array->view;
  }
  return true;
}

PyObject *core_solve(PyObject *module, PyObject *arguments) {
  (void)module;
  const char *text, *math;
  PyObject *inputs;
  int wants_ranges;
  pc_problem_desc op;
  unsigned math_bits;
  if (!PyArg_ParseTuple(arguments, "sO!zp:solve", &text, &PyTuple_Type, &inputs, &math,
                        &wants_ranges) ||
      !read_problem(text, inputs, math, &op, &math_bits))
    return NULL;
  pc_tensor result, ranges[2];
  pc_diag diag;
  PyThreadState *state = PyEval_SaveThread();
  pc_status status = pc_run_problem(&op, math_bits, &result, wants_ranges ? ranges : NULL, &diag);
  PyEval_RestoreThread(state);
  if (status != PC_OK)
    return core_raise(status, &diag);
  return wants_ranges ? Py_BuildValue("(NNN)", core_take_tensor(&result),
                                      core_take_tensor(&ranges[0]), core_take_tensor(&ranges[1]))
                      : Py_BuildValue("(N)", core_take_tensor(&result));
}

PyObject *core_check_problem(PyObject *module, PyObject *arguments) {
  (void)module;
  const char *text, *math;
  core_array *actual;
  PyObject *inputs;
  pc_check_options options = {0};
  pc_problem_desc op;
  if (!PyArg_ParseTuple(arguments, "sO!O!zz:check_problem", &text, core_array_type, &actual,
                        &PyTuple_Type, &inputs, &math, &options.picture) ||
      !read_problem(text, inputs, math, &op, &options.math))
    return NULL;
  op.output = actual->view;
  pc_report report;
  pc_diag diag;
  PyThreadState *state = PyEval_SaveThread();
  pc_status status = pc_check_problem(&op, &options, &report, &diag);
  PyEval_RestoreThread(state);
  return core_outcome(status, &diag, &report);
}
