// Which of padcheck/traits.h an op has, as a bit for each.
#ifndef PADCHECK_INTERP_EXEC_TRAITS_H
#define PADCHECK_INTERP_EXEC_TRAITS_H

#include "interp/exec/descriptor.h"

// The first gives all that a backend may lack. The second takes those, and leaves out what cannot
// change this op's result, such as a dilation of one tap, and is never 0.
#define ENTRY(name, letter, descriptor, ...)                                                       \
  uint64_t pc_traits_of_##name(const descriptor *op);                                              \
  uint64_t pc_telling_traits_of_##name(const descriptor *op, uint64_t traits);
PC_ENTRIES(ENTRY)
#undef ENTRY

const char *pc_trait_description(pc_trait trait);
bool pc_trait_applies(pc_trait trait, pc_entry entry);

#endif
