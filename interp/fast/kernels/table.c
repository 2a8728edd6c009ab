#include "interp/fast/kernels/vector.h"

#define QUOTED(name) #name
#define NAME_OF(set) QUOTED(set)

const pc_kernels OWN(kernels) = {
    NAME_OF(PC_INSTRUCTION_SET),
    VECTOR_BYTES,
    STRIP_VECTORS,
    NARROWEST_FACTOR,
    HAS_MASKS,
    WINDOW_BYTES,
    SHUFFLE_COST,
#define KERNEL(result, name, parameters) OWN(name),
#include "interp/fast/kernels/kernels.def"
};
