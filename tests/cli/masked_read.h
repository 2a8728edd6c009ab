// A masked read, and a wrong rewrite of it.
#ifndef PADCHECK_TESTS_CLI_MASKED_READ_H
#define PADCHECK_TESTS_CLI_MASKED_READ_H

#include "tests/support/shell.h"

// Laid out as a compiler prints it.
static const char masked_read[] =
    "func.func @main(%t: tensor<?xf32>, %n: index) -> vector<4xf32> {\n"
    "  %zero = arith.constant 0 : index\n"
    "  %pad = arith.constant -1.0 : f32\n"
    "  %mask = vector.create_mask %n : vector<4xi1>\n"
    "  %0 = vector.transfer_read %t[%zero], %pad, %mask : tensor<?xf32>, vector<4xf32>\n"
    "  return %0 : vector<4xf32>\n"
    "}\n";

static inline const char *without_mask(void) { return replaced(masked_read, ", %mask :", " :"); }

#endif
