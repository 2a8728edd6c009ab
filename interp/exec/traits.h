// Which of padcheck/traits.h an op has, as a bit for each.
#ifndef PADCHECK_INTERP_EXEC_TRAITS_H
#define PADCHECK_INTERP_EXEC_TRAITS_H

#include "interp/exec/descriptor.h"

// All that a backend may lack.
uint64_t pc_traits_of(const pc_descriptor *descriptor);
#define ENTRY(name, letter, descriptor, ...) uint64_t pc_traits_of_##name(const descriptor *op);
PC_ENTRIES(ENTRY)
#undef ENTRY

const char *pc_trait_description(pc_trait trait);
// A bit for each pc_entry whose letter is in `ops`.
unsigned pc_entries_named(const char *ops);
bool pc_trait_applies(pc_trait trait, pc_entry entry);

#endif
