// A backend is a table of op entry points. The interpreter walks a function and calls the table
// with plain descriptors; docs/semantics.md says what each op means.
//
// Before a call the interpreter has verified the op and proved that it has no undefined behaviour.
// Views have any strides. A written view overlaps neither itself nor a read one.
// Attributes are below 2^62 in magnitude, but may be far larger than any tensor, and an attribute
// that only padded or masked-off elements would use can hold any such value.
#ifndef PADCHECK_BACKEND_H
#define PADCHECK_BACKEND_H

#include "padcheck/problem.h"
#include "padcheck/traits.h"

PC_BEGIN_API

#define PC_BACKEND_VERSION 3

// iree_linalg_ext.im2col. Fields are named after its attributes; absent padding is all zeros.
// Every element of `output` must be written.
typedef struct pc_im2col_desc {
  pc_view input, output;
  int batch_count, m_count, k_count;
  int batch_pos[PC_MAX_RANK], m_pos[PC_MAX_RANK], k_pos[PC_MAX_RANK];
  int input_k_perm[PC_MAX_RANK], output_perm[PC_MAX_RANK];
  int64_t strides[PC_MAX_RANK], dilations[PC_MAX_RANK], kernel_size[PC_MAX_RANK];
  int64_t offsets[PC_MAX_RANK];
  // The nested lists end to end; canonical dim c owns output_size_counts[c] entries, perhaps none.
  int output_size_counts[PC_MAX_RANK];
  int64_t output_sizes[2 * PC_MAX_RANK];
  int64_t input_pad_low[PC_MAX_RANK], input_pad_high[PC_MAX_RANK];
  int64_t output_pad_low[PC_MAX_RANK], output_pad_high[PC_MAX_RANK];
  uint64_t pad_bits; // The pad value, in the low bytes.
} pc_im2col_desc;

// tensor.pad with one value. A negative amount crops. Every element of `result` must be written.
typedef struct pc_pad_desc {
  pc_view source, result;
  int64_t low[PC_MAX_RANK], high[PC_MAX_RANK];
  uint64_t pad_bits;
} pc_pad_desc;

#define PC_BROADCAST (-1)

// vector.transfer_read and transfer_write. A read must write every lane of `vector`; a write must
// write the active lanes' elements of `memory` and nothing else.
typedef struct pc_transfer_desc {
  pc_view memory, vector;
  int64_t indices[PC_MAX_RANK];
  int memory_dim[PC_MAX_RANK]; // For each vector dim: the dim it walks, or PC_BROADCAST.
  bool in_bounds[PC_MAX_RANK]; // In vector order.
  bool has_mask;
  pc_view mask;      // i1, in memory order: broadcast dims dropped, the rest sorted by memory_dim.
  uint64_t pad_bits; // Reads only.
} pc_transfer_desc;

#define PC_CONV_SPATIAL 3

// output[n, g, f, o] += sum over c and w of
//   input[n, g, c, o * strides + w * dilations - pad_low] * filter[g, f, c, w]
// where o and w have three dims each, and an input position outside the view reads `pad_bits`.
// Every view has rank 6 in the order above, whatever the layout: that lies in the view's strides.
// Unused dims have extent 1, so a matmul is a convolution too.
typedef struct pc_conv_desc {
  pc_view input, filter, output;
  int64_t strides[PC_CONV_SPATIAL], dilations[PC_CONV_SPATIAL]; // At least 1.
  // At least 0. The windows lie inside the padded input, but need not reach its end.
  int64_t pad_low[PC_CONV_SPATIAL], pad_high[PC_CONV_SPATIAL];
  uint64_t pad_bits;
} pc_conv_desc;

#define PC_ACCESS_WIDTHS 5

// Global-memory bytes moved so far; entry i counts accesses that are 2^i bytes wide.
typedef struct pc_traffic {
  uint64_t loaded[PC_ACCESS_WIDTHS], stored[PC_ACCESS_WIDTHS];
} pc_traffic;

typedef enum pc_memory_kind { PC_HOST_MEMORY, PC_HIP_MEMORY, PC_CUDA_MEMORY } pc_memory_kind;

// An entry point returns when the results are written; or with device memory, as soon as its
// kernels are launched, on any stream. It answers PC_UNSUPPORTED, before it
// writes anything, for a case that it does not handle; a null entry point means the same for every
// case. It answers PC_WRONG for a fault in its own code. One thread at a time uses a table.
typedef struct pc_backend {
  uint32_t version;   // PC_BACKEND_VERSION
  const char *name;   // "sim"
  const char *device; // "a GPU simulated on the CPU"
  void *state;
  pc_status (*im2col)(void *state, const pc_im2col_desc *op, pc_diag *diag);
  pc_status (*pad)(void *state, const pc_pad_desc *op, pc_diag *diag);
  pc_status (*transfer_read)(void *state, const pc_transfer_desc *op, pc_diag *diag);
  pc_status (*transfer_write)(void *state, const pc_transfer_desc *op, pc_diag *diag);
  pc_status (*conv)(void *state, const pc_conv_desc *op, pc_diag *diag);
  void (*traffic)(void *state, pc_traffic *traffic); // Null where nothing is counted.
  void (*close)(void *state);                        // May be null.
  pc_support support;                                // Ops outside it are declined without a call.
  unsigned math; // What its arithmetic may do, as pc_math bits. --math adds to them.
  // A whole problem at once. It needs `space`, a text that says which problems it takes; of
  // `support`, only the traits of strided and unaligned views apply to it.
  pc_status (*solve)(void *state, const pc_problem_desc *op, pc_diag *diag);
  const char *space;
  // A table that sets either of these runs in a subject, which copies the views; not in pc_run().
  uint16_t overread;     // How many bytes past the end of an input it may read, but not use.
  pc_memory_kind memory; // Where it wants its views. A device is the calling thread's current one.
} pc_backend;

// What a plugin exports; padcheck does not define it. It gives the table, or fills `diag` and gives
// null. The command line calls it once in each of the processes in which it runs the plugin.
const pc_backend *pc_plugin(pc_diag *diag);

// Opens "sim", "hip" or "cuda"; one that was not built or has no device is PC_SYSTEM, never
// another backend. A null name takes a GPU if there is one, else "sim": see `backend->name`.
// Each call gives an independent table, so threads open one each.
// A name that has a slash or ends in ".so" is a plugin, which is loaded into this process.
pc_status pc_backend_open(const char *name, pc_backend *backend, pc_diag *diag);
void pc_backend_close(pc_backend *backend);

PC_END_API

#endif
