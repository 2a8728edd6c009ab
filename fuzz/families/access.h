// One transfer's place in memory, its mask and its in_bounds.
#ifndef PADCHECK_FUZZ_FAMILIES_ACCESS_H
#define PADCHECK_FUZZ_FAMILIES_ACCESS_H

#include "fuzz/families/generator.h"

// Draws the map and the starts; and the vector's shape, unless `lanes` gives it.
void pc_draw_access(pc_generator *generator, const pc_numbers *memory, const pc_numbers *lanes,
                    bool may_broadcast, pc_transfer_spec *op);
// Draws a mask and in_bounds under which the access has no undefined behaviour.
void pc_draw_guards(pc_generator *generator, const pc_numbers *memory, pc_transfer_spec *op);

#endif
