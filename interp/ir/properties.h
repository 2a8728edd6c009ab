// What an op says of itself in the last column of op_list.def. Saying nothing is always safe: such
// an op is not monotone, not maskable and no view, and may have any effect.
#ifndef PADCHECK_INTERP_IR_PROPERTIES_H
#define PADCHECK_INTERP_IR_PROPERTIES_H

typedef enum pc_op_property {
  // Effects on memory, apart from those of the ops in its regions.
  PC_PURE = 1 << 0,
  PC_READS = 1 << 1,  // A memref operand, if it has one.
  PC_WRITES = 1 << 2, // Its last memref operand, or each output of a structured op.
  PC_ALLOCATES = 1 << 3,
  PC_FREES = 1 << 4,

  // What it does with elements.
  PC_ELEMENTWISE = 1 << 5, // It takes scalars, or vectors and tensors element by element.
  PC_CAST = 1 << 6,
  PC_DIVIDES = 1 << 7,   // Integers, so a divisor can make it undefined behaviour.
  PC_ROUNDS = 1 << 8,    // It adds, multiplies or divides floats.
  PC_MOVES = 1 << 9,     // It computes no float: each one that it gives or stores is a copy.
  PC_VIEW = 1 << 10,     // It hands on an operand, or a view of it, and touches no element.
  PC_IN_PLACE = 1 << 11, // It writes its first operand into another, which may be far larger.
  PC_MASKABLE = 1 << 12, // It may stand in a vector.mask.

  // How a float result follows operand 0, 1 or 2 while the others stand still. With both RISES and
  // FALLS it does one of the two, and the other operands decide which.
  PC_RISES_0 = 1 << 13,
  PC_RISES_1 = 1 << 14,
  PC_RISES_2 = 1 << 15,
  PC_FALLS_0 = 1 << 16,
  PC_FALLS_1 = 1 << 17,
  PC_FALLS_2 = 1 << 18,

  // Its regions and loops.
  PC_LOOP = 1 << 19,
  PC_BRANCH = 1 << 20,      // It runs each region at most once.
  PC_STRUCTURED = 1 << 21,  // It has a pc_structured, and a body.
  PC_COMBINES = 1 << 22,    // It has a pc_structured, and a combining kind in place of a body.
  PC_CONTRACTION = 1 << 23, // A named sum of products of the kind that the fuzzer draws.
  PC_CONVOLUTION = 1 << 24, // Such an op with a window.
  PC_STRIDED = 1 << 25,     // A convolution that takes `strides` and `dilations`.

  // Its text.
  PC_NO_GENERIC_SYNTAX = 1 << 26,
  PC_UNPRINTABLE = 1 << 27, // The parser has folded something from outside the function into it.

  PC_THREADS = 1 << 28, // It has meaning only in a launch of threads.
  PC_MATH = 1 << 29,    // It is defined by pc_math_apply().
} pc_op_property;

#define PC_ANY_EFFECT (PC_READS | PC_WRITES | PC_ALLOCATES | PC_FREES)

// The attributes that are on or off. Verification decodes them into an op's `flags`.
typedef enum pc_op_flag {
  PC_FLAG_EXACT = 1 << 0,
  PC_FLAG_NNEG = 1 << 1,
  PC_FLAG_NSW = 1 << 2,
  PC_FLAG_NUW = 1 << 3,
  PC_FLAG_REASSOC = 1 << 4,
  PC_FLAG_NNAN = 1 << 5,
  PC_FLAG_NINF = 1 << 6,
  PC_FLAG_NSZ = 1 << 7,
  PC_FLAG_ARCP = 1 << 8,
  PC_FLAG_CONTRACT = 1 << 9,
  PC_FLAG_AFN = 1 << 10,
  PC_FLAG_DISJOINT = 1 << 11,
  PC_FLAG_NOFOLD = 1 << 12,
  PC_FLAG_RESTRICT = 1 << 13,
  PC_FLAG_WRITABLE = 1 << 14,
  PC_FLAG_READ_ONLY = 1 << 15,
  PC_FLAG_UNSIGNED_CMP = 1 << 16,
  PC_FLAG_RESET_OFFSET = 1 << 17,
  PC_FLAG_UNSIGNED_A = 1 << 18,
  PC_FLAG_UNSIGNED_B = 1 << 19,
  PC_FLAG_NO_BOUNDS_CHECK = 1 << 20,
  PC_FLAG_INCLUSIVE = 1 << 24,
  PC_FLAG_SORTED = 1 << 25,
} pc_op_flag;

#define PC_FLAGS_FASTMATH                                                                          \
  (PC_FLAG_REASSOC | PC_FLAG_NNAN | PC_FLAG_NINF | PC_FLAG_NSZ | PC_FLAG_ARCP | PC_FLAG_CONTRACT | \
   PC_FLAG_AFN)

#endif
