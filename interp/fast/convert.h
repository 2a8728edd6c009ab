// Converting and measuring many adjacent elements at once.
#ifndef PADCHECK_INTERP_FAST_CONVERT_H
#define PADCHECK_INTERP_FAST_CONVERT_H

#include "interp/fast/kernels/kernels.h"

// Integers are signed, and wrap. Floats round to nearest; one that becomes an integer must be one,
// and fit 32 bits unless it is an f64. A NaN may change its bits.
void pc_convert(void *target, pc_dtype to, const void *source, pc_dtype from, int64_t count);
// Converts in two steps, each into its own buffer unless it changes nothing. Returns where the
// result is.
void *pc_convert_via(void *first, void *second, pc_dtype to, pc_dtype via, void *source,
                     pc_dtype from, int64_t count);

pc_measure pc_measure_elements(const void *data, pc_dtype dtype, int64_t count);
void pc_merge_measures(pc_measure *whole, pc_measure part);

#endif
