// Which of padcheck/traits.h an op has, as a bit for each.
#ifndef PADCHECK_INTERP_EXEC_TRAITS_H
#define PADCHECK_INTERP_EXEC_TRAITS_H

#include "padcheck/backend.h"

// ENTRY(name, letter, descriptor, input, target): a backend's entry points, each with its letter in
// PC_TRAITS, the view that gives its element type, and the view that it writes.
#define PC_ENTRIES(ENTRY)                                                                          \
  ENTRY(im2col, 'I', pc_im2col_desc, input, output)                                                \
  ENTRY(pad, 'P', pc_pad_desc, source, result)                                                     \
  ENTRY(transfer_read, 'R', pc_transfer_desc, memory, vector)                                      \
  ENTRY(transfer_write, 'W', pc_transfer_desc, vector, memory)                                     \
  ENTRY(conv, 'C', pc_conv_desc, input, output)

typedef enum pc_entry {
#define ENTRY(name, ...) PC_ENTRY_##name,
  PC_ENTRIES(ENTRY)
#undef ENTRY
      PC_ENTRY_COUNT
} pc_entry;

// The first gives all that a backend may lack. The second takes those, and leaves out what cannot
// change this op's result, such as a dilation of one tap, and is never 0.
#define ENTRY(name, letter, descriptor, ...)                                                       \
  uint64_t pc_traits_of_##name(const descriptor *op);                                              \
  uint64_t pc_telling_traits_of_##name(const descriptor *op, uint64_t traits);
PC_ENTRIES(ENTRY)
#undef ENTRY

const char *pc_entry_name(pc_entry entry);
// A bit for each entry point that is not null.
unsigned pc_entries_of(const pc_backend *backend);
const char *pc_trait_description(pc_trait trait);
bool pc_trait_applies(pc_trait trait, pc_entry entry);

#endif
