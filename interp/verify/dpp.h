// What a verified amdgpu.dpp lists for a lane that reads no other.
#ifndef PADCHECK_INTERP_VERIFY_DPP_H
#define PADCHECK_INTERP_VERIFY_DPP_H

enum {
  PC_DPP_UNSPECIFIED = -1,
  PC_DPP_OLD = -2,     // It keeps the first operand.
  PC_DPP_OUTSIDE = -3, // It gets 0.
};

#endif
