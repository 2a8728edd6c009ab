// The attributes that are on or off. Verification decodes them into an op's `flags`.
#ifndef PADCHECK_INTERP_IR_FLAGS_H
#define PADCHECK_INTERP_IR_FLAGS_H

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
} pc_op_flag;

#define PC_FLAGS_FASTMATH                                                                          \
  (PC_FLAG_REASSOC | PC_FLAG_NNAN | PC_FLAG_NINF | PC_FLAG_NSZ | PC_FLAG_ARCP | PC_FLAG_CONTRACT | \
   PC_FLAG_AFN)

#endif
