// Where a result is made. An output is often the last of a chain of values, each of which updates
// the one before in place. If the first is made in the output's destination, nothing is left to
// copy.
#ifndef PADCHECK_INTERP_EXEC_DESTINATIONS_H
#define PADCHECK_INTERP_EXEC_DESTINATIONS_H

#include "interp/exec/exec.h"

// The input that an elementwise linalg op may write its result over; or -1.
int pc_overwritable_input(const pc_op *op);

// The candidate or the destination of an output; or null.
const pc_view *pc_callers_view(const pc_run_options *options, int output);
// Makes an empty tensor a new one in a destination, if `value` begins the chain that ends there.
// Else it gets no storage.
pc_status pc_try_creating_in_destination(const pc_exec *exec, const pc_value *value,
                                         const int64_t *shape, bool is_undefined,
                                         pc_tensor *tensor);

#endif
