// padcheck._core.Array: a view of host memory, which comes from a library or goes to one.
#include "python/core/core.h"
#include "python/core/dlpack.h"

PyTypeObject *core_array_type;

core_memory *core_new_memory(void) {
  core_memory *memory = calloc(1, sizeof *memory);
  if (memory)
    atomic_init(&memory->references, 1);
  else
    PyErr_NoMemory();
  return memory;
}

void core_release_memory(core_memory *memory) {
  if (!memory || atomic_fetch_sub(&memory->references, 1) > 1)
    return;
  if (memory->release)
    memory->release(memory);
  pc_tensor_release(&memory->tensor);
  free(memory);
}

PyObject *core_new_array(core_memory *memory, const pc_view *view) {
  core_array *array = (core_array *)PyType_GenericAlloc(core_array_type, 0);
  if (!array) {
    core_release_memory(memory);
    return NULL;
  }
  array->memory = memory;
  array->view = *view;
  return &array->base;
}

PyObject *core_take_tensor(pc_tensor *tensor) {
  core_memory *memory = core_new_memory();
  if (!memory) {
    pc_tensor_release(tensor);
    return NULL;
  }
  memory->tensor = *tensor;
  *tensor = (pc_tensor){0};
  return core_new_array(memory, &memory->tensor.view);
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
  PyObject *capsule;
  const char *dtype = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|z", (char *[]){"capsule", "dtype", NULL},
                                   &capsule, &dtype))
    return NULL;
  PyObject *array = PyType_GenericAlloc(type, 0);
  if (array && !core_import(capsule, dtype, (core_array *)array))
    Py_CLEAR(array);
  return array;
}

// The library's deleter may run Python, which must not see an exception that is on its way.
static void destroy(PyObject *self) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  core_release_memory(((core_array *)self)->memory);
  PyErr_Restore(type, value, traceback);
  PyObject_Free(self);
  Py_DECREF(core_array_type);
}

static PyObject *dlpack(PyObject *self, PyObject *arguments, PyObject *keywords) {
  static char *names[] = {"stream", "max_version", "dl_device", "copy", NULL};
  PyObject *stream = Py_None, *version = Py_None, *device = Py_None, *copy = Py_None;
  int major = 0, minor = 0, device_type = DL_CPU, device_id = 0;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|$OOOO", names, &stream, &version, &device,
                                   &copy) ||
      (version != Py_None && !PyArg_Parse(version, "(ii)", &major, &minor)) ||
      (device != Py_None && !PyArg_Parse(device, "(ii)", &device_type, &device_id)))
    return NULL;
  if (device_type != DL_CPU || copy == Py_True)
    return PyErr_Format(PyExc_BufferError, "the array can only be shared where it is");
  return core_export((core_array *)self, major >= DL_MAJOR_VERSION);
}

static PyObject *dlpack_device(PyObject *self, PyObject *unused) {
  (void)self;
  (void)unused;
  return Py_BuildValue("(ii)", DL_CPU, 0);
}

static PyObject *share(const core_array *array, const pc_view *view) {
  atomic_fetch_add(&array->memory->references, 1);
  return core_new_array(array->memory, view);
}

static PyObject *bits(PyObject *self, PyObject *unused) {
  (void)unused;
  static const pc_dtype by_size[] = {[1] = PC_I8, [2] = PC_I16, [4] = PC_I32, [8] = PC_I64};
  pc_view view = ((core_array *)self)->view;
  view.dtype = by_size[pc_dtype_size(view.dtype)];
  return share((core_array *)self, &view);
}

static PyObject *storage(PyObject *self, PyObject *unused) {
  (void)unused;
  const core_array *array = (core_array *)self;
  const core_memory *memory = array->memory;
  if (!memory->begin)
    return PyErr_Format(PyExc_ValueError, "only a kernel's operand knows its storage");
  int64_t size = (int64_t)pc_dtype_size(array->view.dtype);
  pc_view flat = {memory->begin, array->view.dtype, 1, {(int64_t)memory->bytes / size}, {1}};
  long long offset = ((char *)array->view.data - memory->begin) / size;
  return Py_BuildValue("(NL)", share(array, &flat), offset);
}

static PyObject *tuple_of(const int64_t *numbers, int count) {
  PyObject *tuple = PyTuple_New(count);
  for (int i = 0; tuple && i < count; i++) {
    PyObject *number = PyLong_FromLongLong(numbers[i]);
    if (!number || PyTuple_SetItem(tuple, i, number) != 0)
      Py_CLEAR(tuple);
  }
  return tuple;
}

static PyObject *get_shape(PyObject *self, void *unused) {
  (void)unused;
  const pc_view *view = &((core_array *)self)->view;
  return tuple_of(view->shape, view->rank);
}

static PyObject *get_strides(PyObject *self, void *unused) {
  (void)unused;
  const pc_view *view = &((core_array *)self)->view;
  return tuple_of(view->strides, view->rank);
}

static PyObject *get_dtype(PyObject *self, void *unused) {
  (void)unused;
  const core_array *array = (core_array *)self;
  const char *name = core_dtype_name(array->view.dtype);
  return array->is_unsigned ? PyUnicode_FromFormat("u%s", name) : PyUnicode_FromString(name);
}

static PyMethodDef methods[] = {
    {"__dlpack__", (PyCFunction)(void (*)(void))dlpack, METH_VARARGS | METH_KEYWORDS, NULL},
    {"__dlpack_device__", dlpack_device, METH_NOARGS, NULL},
    {"bits", bits, METH_NOARGS, NULL},
    {"storage", storage, METH_NOARGS, NULL},
    {0}};

static PyGetSetDef properties[] = {{.name = "shape", .get = get_shape},
                                   {.name = "strides", .get = get_strides},
                                   {.name = "dtype", .get = get_dtype},
                                   {0}};

bool core_add_array_type(PyObject *module) {
  static PyType_Slot slots[] = {{Py_tp_new, create},
                                {Py_tp_dealloc, destroy},
                                {Py_tp_methods, methods},
                                {Py_tp_getset, properties},
                                {0}};
  static PyType_Spec spec = {"padcheck._core.Array", sizeof(core_array), 0, Py_TPFLAGS_DEFAULT,
                             slots};
  core_array_type = (PyTypeObject *)PyType_FromSpec(&spec);
  return core_array_type && PyModule_AddType(module, core_array_type) == 0;
}
