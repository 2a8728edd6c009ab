#include "python/core/core.h"

static PyObject *error_type;

// A message that was cut short may end inside a character.
static PyObject *text_of(const char *text) {
  return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
              : Py_NewRef(Py_None);
}

PyObject *core_raise(pc_status status, const pc_diag *diag) {
  PyObject *arguments = Py_BuildValue("(iN)", status, text_of(diag->message));
  if (arguments)
    PyErr_SetObject(error_type, arguments);
  Py_XDECREF(arguments);
  return NULL;
}

PyObject *core_outcome(pc_status status, const pc_diag *diag, pc_report *report) {
  PyObject *outcome = Py_BuildValue("(iNNN)", status, text_of(status == PC_OK ? "" : diag->message),
                                    text_of(report->text), text_of(report->json));
  pc_report_release(report);
  return outcome;
}

bool core_read_words(PyObject *tuple, const char **words) {
  if (PyTuple_Size(tuple) > CORE_MOST_WORDS)
    return PyErr_Format(PyExc_ValueError, "a list has at most %d texts", CORE_MOST_WORDS);
  for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++)
    if (!PyArg_Parse(PyTuple_GetItem(tuple, i), "s", &words[i]))
      return false;
  return true;
}

static PyMethodDef functions[] = {
    {"fuzz", (PyCFunction)(void (*)(void))core_fuzz, METH_VARARGS | METH_KEYWORDS, NULL},
    {"serve", core_serve, METH_VARARGS, NULL},
    {"replay", core_replay, METH_VARARGS, NULL},
    {"describe", core_describe, METH_VARARGS, NULL},
    {"check_space", core_check_space, METH_VARARGS, NULL},
    {"solve", core_solve, METH_VARARGS, NULL},
    {"check_problem", core_check_problem, METH_VARARGS, NULL},
    {"run", core_run, METH_VARARGS, NULL},
    {"check", core_check, METH_VARARGS, NULL},
    {"diff", core_diff, METH_VARARGS, NULL},
    {0}};

static bool add_constants(PyObject *module) {
  static const struct {
    const char *name;
    pc_status status;
  } statuses[] = {{"OK", PC_OK},
                  {"WRONG", PC_WRONG},
                  {"INVALID", PC_INVALID},
                  {"UNSUPPORTED", PC_UNSUPPORTED},
                  {"UNDEFINED", PC_UNDEFINED}};
  for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
    if (PyModule_AddIntConstant(module, statuses[i].name, statuses[i].status) != 0)
      return false;
  error_type = PyErr_NewException("padcheck._core.Failure", NULL, NULL);
  return error_type && PyModule_AddObjectRef(module, "Failure", error_type) == 0 &&
         PyModule_AddStringConstant(module, "VERSION", PADCHECK_VERSION) == 0;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): Python fixes the
// name.
PyMODINIT_FUNC PyInit__core(void) {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "padcheck._core", .m_size = -1,
                                   .m_methods = functions};
  PyObject *module = PyModule_Create(&definition);
  if (module && !(add_constants(module) && core_add_array_type(module)))
    Py_CLEAR(module);
  return module;
}
