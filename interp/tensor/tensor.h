// Tensors: views on counted storage that knows which of its elements are undefined.
#ifndef PADCHECK_INTERP_TENSOR_TENSOR_H
#define PADCHECK_INTERP_TENSOR_TENSOR_H

#include "interp/base/limits.h"
#include "interp/tensor/view.h"
#include "padcheck/padcheck.h"

// What undefined and not yet written memory holds. It is no valid i1.
#define PC_POISON_BYTE 0xA5
// What memory holds that a kernel must not use. The first is a NaN in the usual float types, which
// survives a product with 0. A maximum may drop a NaN, so the second is a huge number in every
// type.
#define PC_NAN_BYTE 0xFF
#define PC_HUGE_BYTE 0x7B

typedef struct pc_scalar {
  uint64_t bits;
  bool is_undefined;
} pc_scalar;

// The element count of a shape, if a tensor may have it.
pc_status pc_check_shape(pc_dtype dtype, int rank, const int64_t *shape, int64_t *count,
                         pc_diag *diag);

// A tensor whose elements are all undefined. It costs nothing, and does not count against the
// memory limit, until it is partly written.
pc_status pc_tensor_create_undefined(pc_dtype dtype, int rank, const int64_t *shape,
                                     pc_tensor *tensor, pc_diag *diag);
pc_status pc_tensor_create_like(const pc_view *like, pc_tensor *tensor, pc_diag *diag);
// A dense tensor on the bytes of a file from `offset`, which the caller has found to be there and
// aligned. Writing to it leaves the file alone. False if the file cannot be mapped.
bool pc_tensor_map(int file, size_t offset, const pc_view *like, pc_tensor *tensor);
// A dense copy with storage of its own.
pc_status pc_tensor_clone(const pc_tensor *source, pc_tensor *clone, pc_diag *diag);

// pc_tensor_release() that leaves the view stale, since clearing it is most of the cost.
void pc_tensor_drop(pc_tensor *tensor);
// Another reference to the same elements, to be released too.
pc_tensor pc_tensor_share(const pc_tensor *tensor);
// Replaces a shared, borrowed, mapped or strided tensor by a dense copy that may be changed.
pc_status pc_tensor_make_private(pc_tensor *tensor, pc_diag *diag);
// The same for a caller that will write every element, so nothing is copied.
pc_status pc_tensor_recycle(pc_tensor *tensor, pc_diag *diag);

// Where the elements of an input are to lie, if a function takes it as a memref. It goes with the
// storage, so that every run on that input has it, and changes nothing about the input itself.
typedef struct pc_layout {
  int buffer;       // Inputs with the same number share one.
  bool has_strides; // Else the dynamic ones are tight.
  int64_t offset, strides[PC_MAX_RANK];
} pc_layout;
pc_status pc_tensor_set_layout(const pc_tensor *tensor, const pc_layout *layout, pc_diag *diag);
// Null if it has none.
const pc_layout *pc_tensor_layout(const pc_tensor *tensor);

// These two look into the same elements, and hold no reference.
// What is left when the first `count` dims are fixed. False if `position` lies outside them.
bool pc_tensor_part(const pc_tensor *whole, const int64_t *position, int count, pc_tensor *part);
// All of the storage as one dim; `*offset` gets where `tensor` starts in it.
pc_tensor pc_tensor_buffer(const pc_tensor *tensor, int64_t *offset);

bool pc_tensor_may_be_undefined(const pc_tensor *tensor);
// An i1 view that is set where `tensor` is undefined. Read-only unless it was just tracked.
pc_view pc_tensor_undefined_view(const pc_tensor *tensor);
// Gives each element of the storage its own writable flag.
pc_status pc_tensor_track_undefined(const pc_tensor *tensor, pc_diag *diag);

// For a buffer that the program has freed: all of the storage becomes undefined, and stays marked.
void pc_tensor_retire(const pc_tensor *tensor);
bool pc_tensor_is_retired(const pc_tensor *tensor);

// What the memory rules record about a buffer (interp/exec/memory_rules.h).
typedef struct pc_buffer_state {
  bool is_on_stack, is_global;
  const char *read_only; // Why it must not be written, or null.
  pc_tensor tensor;      // The tensor that it is the future buffer of, until it is written.
  pc_tensor stamps;      // When each element was last read and written in a parallel loop.
} pc_buffer_state;

// Null if nothing has been recorded.
pc_buffer_state *pc_buffer_state_of(const pc_tensor *buffer);
// The same, made if need be. It lasts as long as the storage, and its tensors are released with it.
pc_status pc_buffer_state_for(const pc_tensor *buffer, pc_buffer_state **state, pc_diag *diag);
// Whether anything else refers to the storage.
bool pc_tensor_is_shared(const pc_tensor *tensor);

// These move undefinedness with the data. Written tensors need storage; `mask` may be null.
pc_status pc_tensor_copy(const pc_tensor *target, const pc_tensor *source, const pc_view *mask,
                         pc_diag *diag);
pc_status pc_tensor_fill(const pc_tensor *target, pc_scalar value, pc_diag *diag);
// Moves undefinedness alone, for data that something else moves.
pc_status pc_tensor_copy_undefined(const pc_tensor *target, const pc_tensor *source,
                                   const pc_view *mask, pc_diag *diag);

// `offset` counts elements from `view.data`.
pc_scalar pc_tensor_get(const pc_tensor *tensor, int64_t offset);
pc_status pc_tensor_set(const pc_tensor *tensor, int64_t offset, pc_scalar value, pc_diag *diag);

// Between these two, the thread keeps a few large blocks for later tensors of the same size.
void pc_begin_reusing_storage(void);
void pc_end_reusing_storage(void);

#endif
