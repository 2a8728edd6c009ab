// Writing out the aliases of a dump, so that a part of it can stand beside parts of other dumps.
#ifndef PADCHECK_CHECK_COMPILE_ALIASES_H
#define PADCHECK_CHECK_COMPILE_ALIASES_H

#include "interp/base/names.h"

// Both run under the arena's guard.

// Finds the lines "#name = ..." and "!name = ...". The map holds a pc_span for each.
pc_names *pc_find_aliases(pc_arena *arena, pc_span dump);
// The text with each alias replaced by what it stands for, and with its lines as they were.
pc_span pc_expand_aliases(pc_arena *arena, pc_names *aliases, pc_span text);

#endif
