// padcheck._core: the public C API as Python functions. python/padcheck/_core.pyi describes them.
#ifndef PADCHECK_PYTHON_CORE_CORE_H
#define PADCHECK_PYTHON_CORE_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "padcheck/fuzz.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- array.c

// Memory that arrays share. A library that has borrowed it may release it on any thread.
typedef struct core_memory {
  atomic_int references;
  void (*release)(struct core_memory *self);
  void *owner;
  pc_tensor tensor; // If `release` is null, this is the owner.
  char *begin;      // Of a kernel's operand: all of its bytes, with the margins.
  size_t bytes;
} core_memory;

typedef struct core_array {
  PyObject base;
  core_memory *memory;
  pc_view view;
  bool is_unsigned;
} core_array;

extern PyTypeObject *core_array_type;
bool core_add_array_type(PyObject *module);

// Zeroed, with one reference. Null with an exception if there is no memory.
core_memory *core_new_memory(void);
void core_release_memory(core_memory *memory);
// Takes one reference to the memory, whatever the result.
PyObject *core_new_array(core_memory *memory, const pc_view *view);
// Takes the tensor, whatever the result.
PyObject *core_take_tensor(pc_tensor *tensor);
// "bf16"
const char *core_dtype_name(pc_dtype dtype);

// ---- dlpack.c

// Fills in a zeroed array from a DLPack capsule. With a `dtype`, the elements hold its bits.
bool core_import(PyObject *capsule, const char *dtype, core_array *array);
PyObject *core_export(const core_array *array, bool is_versioned);

// ---- operand.c

// A copy of a kernel's operand, with the same strides and alignment, that lasts as long as anything
// refers to it. If it `is_guarded`, it lies as near to pages that fault as the operand does.
PyObject *core_copy_operand(const pc_view *view, bool is_guarded, int64_t overread);
// Whether the copy is still the same as `view`, with its gaps, and its margins are untouched.
bool core_is_unchanged(const core_array *copy, const pc_view *view);

// ---- kernel.c

// What a campaign calls. `description` is a padcheck._kernel.Kernel. Close the table.
bool core_open_kernel(PyObject *description, bool is_guarded, pc_backend *table);

// ---- module.c

// Raises the exception for a status, and gives null.
PyObject *core_raise(pc_status status, const pc_diag *diag);
// (status, message, text, JSON). Releases the report.
PyObject *core_outcome(pc_status status, const pc_diag *diag, pc_report *report);

enum { CORE_MOST_WORDS = 255 };
// The texts of a tuple, which live as long as it does.
bool core_read_words(PyObject *tuple, const char **words);

// ---- The module's functions, in campaign.c, problems.c and programs.c

PyObject *core_fuzz(PyObject *module, PyObject *arguments, PyObject *keywords);
PyObject *core_serve(PyObject *module, PyObject *arguments);
PyObject *core_replay(PyObject *module, PyObject *arguments);
PyObject *core_describe(PyObject *module, PyObject *arguments);
PyObject *core_check_space(PyObject *module, PyObject *arguments);
PyObject *core_solve(PyObject *module, PyObject *arguments);
PyObject *core_check_problem(PyObject *module, PyObject *arguments);
PyObject *core_run(PyObject *module, PyObject *arguments);
PyObject *core_check(PyObject *module, PyObject *arguments);
PyObject *core_diff(PyObject *module, PyObject *arguments);

#endif
