// tensor.pad, which other families also put beside their ops.
#ifndef PADCHECK_FUZZ_FAMILIES_PAD_PAD_H
#define PADCHECK_FUZZ_FAMILIES_PAD_PAD_H

#include "fuzz/families/generator.h"

typedef struct pc_pad_spec {
  pc_numbers low, high;
} pc_pad_spec;
PC_DEFINE_OP_ACCESSOR(pc_pad_of, pc_pad_spec);

// These give the new step's index.
int pc_add_pad(pc_generator *generator, int source, const int64_t *low, const int64_t *high,
               pc_pad_value value);
// An input of this shape in the end, some of whose border comes from a tensor.pad. Only the dims
// with a bit in `dims` are padded.
int pc_add_padded_input(pc_generator *generator, pc_dtype dtype, const pc_numbers *shape,
                        unsigned dims, pc_pad_value value);
// Whether a pad may go beside the op that the case is about.
bool pc_may_add_pad(const pc_generator *generator);

// What padding leaves of `padded` positions, after it is cut back to fit. Only a source that was
// empty, by its `former` extent, may become so.
int64_t pc_unpad(int64_t padded, int64_t *low, int64_t *high, int64_t former);

#endif
