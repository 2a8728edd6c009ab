// What the evaluators of host_ops.def share. Commands run at once and in the order of the text;
// the timeline then says whether a device could have run them in an order with another result.
#ifndef PADCHECK_INTERP_HOST_HOST_H
#define PADCHECK_INTERP_HOST_HOST_H

#include "interp/exec/exec.h"
#include "interp/host/trace.h"
#include "interp/ir/host.h"
#include "interp/simt/launch.h"

// A command, or a join. It comes after its two parents, which have smaller numbers. A timepoint is
// such a number, and 0 is the start.
typedef struct pc_event {
  int parents[2];
} pc_event;

// The event of an access by the caller, who may read at any time.
enum { PC_CALLER = -1 };

typedef struct pc_byte_access {
  pc_tensor bytes;
  bool is_write;
  int event;
  const pc_op *op;
} pc_byte_access;

// The state of one run.
typedef struct pc_host {
  pc_arena arena;
  pc_cell *globals; // Null until the initializers start.
  int global_count;
  int event_count, access_count;
  pc_event *events;
  pc_byte_access *accesses;
  int awaited;            // The event that the host has waited for.
  int cursor;             // The event that the next command follows.
  struct pc_trace *trace; // May be null.
} pc_host;

pc_status pc_host_of(const pc_exec *exec, pc_host **host);

// ---- Bytes (bytes.c). A resource is a dense tensor of i8, and may be a part of its storage.

// Undefined bytes.
pc_status pc_allocate_bytes(const pc_exec *exec, int64_t size, pc_tensor *bytes);
// `part` holds no reference. A range that is not inside is undefined behaviour.
pc_status pc_byte_range(const pc_exec *exec, const pc_tensor *bytes, int64_t offset, int64_t length,
                        pc_tensor *part);
// Where the bytes start in their storage.
int64_t pc_byte_offset(const pc_tensor *bytes);
bool pc_bytes_overlap(const pc_tensor *a, const pc_tensor *b);
static inline int64_t pc_byte_size(const pc_view *view) {
  return pc_view_count(view) * (int64_t)pc_dtype_size(view->dtype);
}

// A new tensor like `like`, from the start of `bytes`. An element with an undefined byte is
// undefined.
pc_status pc_decode_bytes(const pc_exec *exec, const pc_tensor *bytes, const pc_view *like,
                          pc_tensor *tensor);
// Writes a tensor to the start of `bytes`.
pc_status pc_encode_bytes(const pc_exec *exec, const pc_tensor *tensor, const pc_tensor *bytes);

// The element type and shape of entry `index` of an op's types.
pc_status pc_sized_view(const pc_exec *exec, const pc_sized_types *types, int index, pc_view *view);
// Makes an op's result, of undefined elements or bytes.
pc_status pc_allocate_result(const pc_exec *exec, const pc_op *op, int index, pc_tensor **result);
// Makes an op's result from the bytes of `tensor`.
pc_status pc_give_bytes(const pc_exec *exec, const pc_op *op, int index, const pc_tensor *tensor);

// ---- The timeline (timeline.c)

// Moves the cursor to what the host has awaited, and the timepoints in `awaited`.
pc_status pc_submit(const pc_exec *exec, const pc_values *awaited);
// Makes a command's event at the cursor, and moves the cursor there.
pc_status pc_begin_command(const pc_exec *exec);
// The same for something that the host does itself, and so has finished before it goes on.
pc_status pc_begin_host_access(const pc_exec *exec);
// Sets an op's last result to the cursor.
pc_status pc_give_timepoint(const pc_exec *exec, const pc_op *op);
// The latest command reads or writes these bytes. A conflict with an access that it does not follow
// is undefined behaviour.
pc_status pc_note_access(const pc_exec *exec, const pc_op *op, const pc_tensor *bytes,
                         bool is_write);
// From now on the bytes are the caller's to read, so no command may write them.
pc_status pc_lend_to_caller(const pc_exec *exec, const pc_op *op, const pc_tensor *bytes);

// ---- Tracing an output (trace.c). Both do nothing unless the run has a trace.

// `bytes` are being exported by `op`, as elements of this size.
void pc_trace_export(const pc_exec *exec, const pc_op *op, const pc_tensor *bytes, size_t size);
// The watch for a launch by the latest command, or null.
pc_watch *pc_trace_watch(const pc_exec *exec);

// ---- Running a dispatch function (bindings.c)

typedef struct pc_binding {
  pc_tensor bytes; // Holds no reference.
  bool is_writable;
} pc_binding;

typedef struct pc_dispatch {
  const pc_op *op;
  const pc_function *function;
  pc_launch_grid grid;
  int binding_count, scalar_count;
  pc_binding *bindings;
  pc_value **scalars;
} pc_dispatch;

pc_status pc_run_dispatch(pc_exec *exec, const pc_dispatch *dispatch);

#endif
