// f16 by the processor's own instructions, which compilers do not choose for a loop.
#ifndef PADCHECK_INTERP_FAST_CONVERT_F16_H
#define PADCHECK_INTERP_FAST_CONVERT_F16_H

#include "interp/tensor/view.h"

// As pc_convert(). False, with nothing done, if the processor, the types or the count do not suit.
bool pc_try_converting_f16(void *target, pc_dtype to, const void *source, pc_dtype from,
                           int64_t count);

#endif
