// An op as a backend sees it: one of the descriptors of padcheck/backend.h, with a tag.
#ifndef PADCHECK_INTERP_EXEC_DESCRIPTOR_H
#define PADCHECK_INTERP_EXEC_DESCRIPTOR_H

#include "padcheck/backend.h"

// ENTRY(name, letter, descriptor, input, target, extra, has_extra): a backend's entry points. Each
// has its letter in PC_TRAITS, the view that gives its element type, the view that it writes, and a
// further view that it reads if `has_extra` holds for the descriptor `op`.
#define PC_OP_ENTRIES(ENTRY)                                                                       \
  ENTRY(im2col, 'I', pc_im2col_desc, input, output, input, false)                                  \
  ENTRY(pad, 'P', pc_pad_desc, source, result, source, false)                                      \
  ENTRY(transfer_read, 'R', pc_transfer_desc, memory, vector, mask, op->has_mask)                  \
  ENTRY(transfer_write, 'W', pc_transfer_desc, vector, memory, mask, op->has_mask)                 \
  ENTRY(conv, 'C', pc_conv_desc, input, output, filter, true)
// The interpreter calls those above for single ops. The last takes a whole function.
#define PC_ENTRIES(ENTRY)                                                                          \
  PC_OP_ENTRIES(ENTRY)                                                                             \
  ENTRY(solve, 'S', pc_problem_desc, inputs, output, inputs, false)

typedef enum pc_entry {
#define ENTRY(name, ...) PC_ENTRY_##name,
  PC_ENTRIES(ENTRY)
#undef ENTRY
      PC_ENTRY_COUNT
} pc_entry;

const char *pc_entry_name(pc_entry entry);
// A bit for each entry point that is not null.
unsigned pc_entries_of(const pc_backend *backend);

// Whether it can be given any tensor where that lies.
static inline bool pc_takes_plain_views(const pc_backend *backend) {
  return backend->memory == PC_HOST_MEMORY && !backend->overread;
}

typedef struct pc_descriptor {
  pc_entry entry;
  union {
#define ENTRY(name, letter, descriptor, ...) descriptor name;
    PC_ENTRIES(ENTRY)
#undef ENTRY
  };
} pc_descriptor;

enum { PC_MAX_DESCRIPTOR_VIEWS = 1 + PC_MAX_PROBLEM_INPUTS };

// The written view comes first, and then the one that gives the op's element type.
typedef struct pc_view_list {
  int count;
  pc_view *views[PC_MAX_DESCRIPTOR_VIEWS];
  const char *names[PC_MAX_DESCRIPTOR_VIEWS];
} pc_view_list;

pc_view_list pc_descriptor_views(pc_descriptor *descriptor);

// Calls the backend's entry point for it, which is not null.
pc_status pc_call_backend(const pc_backend *backend, const pc_descriptor *descriptor,
                          pc_diag *diag);

// One function that serves every entry point. It may change the descriptor, which is a copy.
typedef struct pc_relay {
  pc_status (*call)(void *state, pc_descriptor *descriptor, pc_diag *diag);
  void *state;
} pc_relay;

// A table with no name whose state is `relay`. `entries` has a bit for each entry point to fill.
pc_backend pc_relay_backend(pc_relay *relay, unsigned entries);
// One that has the entry points of `inner`, and declares all that it does.
pc_backend pc_relay_like(pc_relay *relay, const pc_backend *inner);

#endif
