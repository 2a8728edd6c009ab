// The padded image of a convolution, before it is written. A direct convolution converts its image
// box by box anyway, and can pad each box as it does.
#ifndef PADCHECK_INTERP_FAST_PENDING_PAD_H
#define PADCHECK_INTERP_FAST_PENDING_PAD_H

#include "padcheck/backend.h"

typedef struct pc_pending_pad {
  pc_pad_desc desc;                       // Both views are dense.
  void (*write)(const pc_pad_desc *desc); // Null once the result is written.
} pc_pending_pad;

// Writes the result, unless that is done or `pad` is null. Not safe in several threads.
void pc_finish_pad(pc_pending_pad *pad);
// Whether reading stretches of this length is quicker than writing the result.
bool pc_pad_suits_reading(const pc_pending_pad *pad, int64_t length);
// As pc_convert(), of what the result would hold at `source`.
void pc_convert_padded(void *target, pc_dtype to, const pc_pad_desc *pad, const void *source,
                       int64_t count);

#endif
