// Arrays to and from DLPack capsules.
#include "python/core/dlpack.h"

#include "python/core/core.h"

static const struct {
  const char *name;
  dl_type_code code;
} dtypes[PC_DTYPE_COUNT] = {
    [PC_I1] = {"i1", DL_BOOL},
    [PC_I8] = {"i8", DL_INT},
    [PC_I16] = {"i16", DL_INT},
    [PC_I32] = {"i32", DL_INT},
    [PC_I64] = {"i64", DL_INT},
    [PC_INDEX] = {"i64", DL_INT},
    [PC_F16] = {"f16", DL_FLOAT},
    [PC_BF16] = {"bf16", DL_BFLOAT},
    [PC_F32] = {"f32", DL_FLOAT},
    [PC_F64] = {"f64", DL_FLOAT},
    [PC_F8E5M2] = {"f8E5M2", DL_F8E5M2},
    [PC_F8E4M3] = {"f8E4M3", DL_F8E4M3},
    [PC_F8E4M3FN] = {"f8E4M3FN", DL_F8E4M3FN},
    [PC_F8E5M2FNUZ] = {"f8E5M2FNUZ", DL_F8E5M2FNUZ},
    [PC_F8E4M3FNUZ] = {"f8E4M3FNUZ", DL_F8E4M3FNUZ},
    [PC_F8E4M3B11FNUZ] = {"f8E4M3B11FNUZ", DL_F8E4M3B11FNUZ},
    [PC_F8E3M4] = {"f8E3M4", DL_F8E3M4},
    [PC_F8E8M0FNU] = {"f8E8M0FNU", DL_F8E8M0FNU},
};

const char *core_dtype_name(pc_dtype dtype) { return dtypes[dtype].name; }

// ---- In

static void release_managed(core_memory *memory) {
  dl_managed *managed = memory->owner;
  if (managed->deleter)
    managed->deleter(managed);
}

static void release_versioned(core_memory *memory) {
  dl_versioned *versioned = memory->owner;
  if (versioned->deleter)
    versioned->deleter(versioned);
}

// Renaming the capsule makes the memory ours to release.
static const dl_tensor *consume(PyObject *capsule, core_memory *memory) {
  if (PyCapsule_IsValid(capsule, "dltensor")) {
    dl_managed *managed = memory->owner = PyCapsule_GetPointer(capsule, "dltensor");
    memory->release = release_managed;
    PyCapsule_SetName(capsule, "used_dltensor");
    return &managed->tensor;
  }
  dl_versioned *versioned = PyCapsule_IsValid(capsule, "dltensor_versioned")
                                ? PyCapsule_GetPointer(capsule, "dltensor_versioned")
                                : NULL;
  if (!versioned || versioned->major != DL_MAJOR_VERSION) {
    PyErr_SetString(PyExc_TypeError, "that is no unused capsule of DLPack 0 or 1");
    return NULL;
  }
  memory->owner = versioned;
  memory->release = release_versioned;
  PyCapsule_SetName(capsule, "used_dltensor_versioned");
  return &versioned->tensor;
}

static bool read_dtype(const dl_tensor *tensor, const char *name, core_array *array) {
  array->is_unsigned = !name && tensor->code == DL_UINT;
  dl_type_code code = array->is_unsigned ? DL_INT : tensor->code;
  for (pc_dtype dtype = 0; dtype < PC_DTYPE_COUNT && tensor->lanes == 1; dtype++) {
    if (pc_dtype_size(dtype) * 8 == tensor->bits &&
        (name ? strcmp(name, dtypes[dtype].name) == 0 : code == dtypes[dtype].code)) {
      array->view.dtype = dtype;
      return true;
    }
  }
  PyErr_Format(PyExc_TypeError, "padcheck has no such element type (DLPack code %d, %d bits)",
               tensor->code, tensor->bits * tensor->lanes);
  return false;
}

// padcheck's views have no negative strides, and are aligned.
static bool make_dense(core_array *array) {
  core_memory *memory = core_new_memory();
  if (!memory)
    return false;
  const pc_view *view = &array->view;
  pc_diag diag;
  pc_status status = pc_tensor_create(view->dtype, view->rank, view->shape, &memory->tensor, &diag);
  if (status == PC_OK)
    status = pc_copy_elements(&memory->tensor.view, view, &diag);
  core_release_memory(array->memory);
  array->memory = memory;
  array->view = memory->tensor.view;
  return status == PC_OK || core_raise(status, &diag);
}

bool core_import(PyObject *capsule, const char *dtype, core_array *array) {
  array->memory = core_new_memory();
  const dl_tensor *tensor = array->memory ? consume(capsule, array->memory) : NULL;
  if (!tensor || !read_dtype(tensor, dtype, array))
    return false;
  int device = tensor->device_type;
  if (device != DL_CPU && device != DL_CUDA_HOST && device != DL_ROCM_HOST)
    return PyErr_Format(PyExc_TypeError, "the array is not in host memory (DLPack device %d)",
                        device);
  if (tensor->rank < 0 || tensor->rank > PC_MAX_RANK)
    return PyErr_Format(PyExc_TypeError, "an array has at most %d dims, not %d", PC_MAX_RANK,
                        tensor->rank);
  pc_view *view = &array->view;
  view->rank = tensor->rank;
  view->data = tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL;
  bool is_plain = (uintptr_t)view->data % pc_dtype_size(view->dtype) == 0;
  int64_t count = 1;
  for (int d = view->rank - 1; d >= 0; d--) {
    view->shape[d] = tensor->shape[d];
    view->strides[d] = tensor->strides ? tensor->strides[d] : count;
    is_plain &= view->strides[d] >= 0;
    if (__builtin_mul_overflow(count, view->shape[d], &count))
      return PyErr_Format(PyExc_TypeError, "the array has too many elements");
  }
  if (count > 0 && !view->data)
    return PyErr_Format(PyExc_TypeError, "the array has no memory");
  return (is_plain && count > 0) || make_dense(array);
}

// ---- Out

typedef struct loan {
  union {
    dl_managed managed;
    dl_versioned versioned;
  };
  core_memory *memory;
  pc_view view;
} loan;

static void end_loan(loan *lent) {
  core_release_memory(lent->memory);
  free(lent);
}

static void delete_managed(dl_managed *self) { end_loan(self->owner); }
static void delete_versioned(dl_versioned *self) { end_loan(self->owner); }

// A library that has taken the loan has renamed the capsule.
static void drop_capsule(PyObject *capsule) {
  const char *name = PyCapsule_GetName(capsule);
  if (name && strncmp(name, "dltensor", strlen("dltensor")) == 0)
    end_loan(PyCapsule_GetPointer(capsule, name));
}

PyObject *core_export(const core_array *array, bool is_versioned) {
  loan *lent = malloc(sizeof *lent);
  if (!lent)
    return PyErr_NoMemory();
  atomic_fetch_add(&array->memory->references, 1);
  lent->memory = array->memory;
  lent->view = array->view;
  pc_view *view = &lent->view;
  dl_tensor tensor = {.data = view->data,
                      .device_type = DL_CPU,
                      .rank = view->rank,
                      .code = (uint8_t)(array->is_unsigned ? DL_UINT : dtypes[view->dtype].code),
                      .bits = (uint8_t)(8 * pc_dtype_size(view->dtype)),
                      .lanes = 1,
                      .shape = view->shape,
                      .strides = view->strides};
  if (is_versioned)
    lent->versioned =
        (dl_versioned){DL_MAJOR_VERSION, DL_MINOR_VERSION, lent, delete_versioned, 0, tensor};
  else
    lent->managed = (dl_managed){tensor, lent, delete_managed};
  PyObject *capsule =
      PyCapsule_New(lent, is_versioned ? "dltensor_versioned" : "dltensor", drop_capsule);
  if (!capsule)
    end_loan(lent);
  return capsule;
}
