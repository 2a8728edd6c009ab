// Workgroups that run together, one instruction at a time for all of their threads. A lane is one
// of those threads; small workgroups stand side by side so that an instruction has enough to do.
#ifndef PADCHECK_INTERP_SIMT_BATCH_H
#define PADCHECK_INTERP_SIMT_BATCH_H

#include "interp/exec/rounding/bound.h"
#include "interp/simt/code.h"
#include "interp/simt/launch.h"
#include "interp/simt/races.h"

enum { PC_LANES_A_STEP = 8 };

// An undefined lane's bits are its pc_taint.
typedef struct pc_register {
  uint64_t *bits;
  bool *is_undefined; // All false unless `has_undefined`.
  bool has_undefined;
  bool is_uniform; // Every lane has what the first has,
  bool is_spread;  // and the others have been written out too.
} pc_register;

// Where an undefined value came from. All zero if that is no fault in itself, as for poison.
typedef union pc_taint {
  uint64_t bits;
  struct {
    uint64_t is_set : 1, is_stray : 1; // Out of bounds; or else shared memory that nothing wrote.
    uint64_t instruction : PC_INSTRUCTION_BITS, thread : PC_THREAD_BITS;
    uint64_t address : 31;
  };
} pc_taint;

// A cell of shared memory before its first store. No taint has these bits.
#define PC_UNWRITTEN ((pc_scalar){(pc_taint){.is_stray = true}.bits, true})

// What a buffer holds. Batches share the global ones, and each has its own of the others.
typedef struct pc_memory {
  const pc_buffer *buffer;
  pc_access_history *history; // By granule or cell. Null if no race is possible.
  // Global memory:
  char *data;
  uint8_t *undefined; // A flag for each element of the storage, or null.
  int64_t bytes;
  pc_claim *claims; // By granule, while batches run at the same time.
  // Shared and private memory: `count` cells for each workgroup or lane.
  pc_scalar *cells;
  int64_t count;
  size_t counted; // Against the memory limit.
} pc_memory;

// A load or a store, with its view worked out.
typedef struct pc_transfer {
  struct pc_thread_batch *batch;
  const pc_instruction *instruction;
  uint32_t who;     // For a pc_stamp, without the thread.
  bool is_constant; // Whether the view is the same for every lane, every time.
  pc_memory *memory;
  int64_t cell_count;               // The memory's, when this was worked out.
  int64_t low, high;                // The view's range,
  uint64_t first, span;             // and the part of it that lies in the buffer.
  uint64_t usual_first, usual_span; // The addresses that need no closer look.
  size_t size, flag_size, granules; // Of one element in global memory.
} pc_transfer;

typedef enum pc_sum_kind { PC_EXACT_SUM = 1, PC_INEXACT_SUM = 2 } pc_sum_kind;

// An operand of a matrix instruction. Doubles hold the sums of 8-bit integers exactly.
typedef struct pc_matrix {
  double values[PC_MAX_MATRIX_ELEMENTS];
  bool has_undefined; // The rest is valid only then.
  pc_scalar undefined[PC_MAX_MATRIX_ELEMENTS];
} pc_matrix;

typedef struct pc_lane_run {
  int begin, end;
} pc_lane_run;

typedef struct pc_thread_batch {
  const pc_code *code;
  pc_diag *diag;
  pc_watch *watch;
  pc_memory *memories;    // By buffer.
  pc_transfer *transfers; // By access_number.
  pc_register *registers;
  pc_matrix matrices[3];
  pc_exec plain; // For the ops that run by their plain definitions.
  pc_run_options options;
  pc_run_report report;
  pc_steps plain_steps;
  const pc_sum_bounds *bounds; // Null unless the run is a reference.
  _Atomic uint8_t *sums;       // By instruction: of pc_sum_kind.
  pc_run_context plain_state;

  int64_t first_workgroup;
  int capacity, lane_count;
  uint16_t threads[PC_MAX_THREADS], slots[PC_MAX_THREADS]; // Of each lane; a slot is a workgroup.
  uint32_t epoch,
      fenced[PC_SHARED + 1]; // Barriers so far; and up to the last that fenced each space.

  int run_count, active_count;
  pc_lane_run runs[PC_MAX_THREADS / 2]; // The active lanes.
  bool is_converged;                    // Whether they are all that have not returned.
  int places[PC_MAX_THREADS];           // Where each of the others is.
  int next_place;                       // The first of those that can run.

  _Atomic int64_t *steps; // Of the whole run.
  int64_t unreported_work;
  bool has_stored_taint;
} pc_thread_batch;

#define PC_FOR_EACH_RUN(run, batch)                                                                \
  for (const pc_lane_run *(run) = (batch)->runs; (run) < (batch)->runs + (batch)->run_count;       \
       (run)++)
#define PC_FOR_EACH_LANE(lane, batch)                                                              \
  PC_FOR_EACH_RUN (lane##_run, batch)                                                              \
    for (int(lane) = lane##_run->begin, lane##_end = lane##_run->end; (lane) < lane##_end; (lane)++)

// ---- Registers

static inline pc_register *pc_input(const pc_thread_batch *batch, const pc_instruction *instruction,
                                    int index) {
  return &batch->registers[instruction->in.items[index]];
}

static inline pc_scalar pc_lane_of(const pc_register *reg, int lane) {
  lane = reg->is_uniform ? 0 : lane;
  return (pc_scalar){reg->bits[lane], reg->is_undefined[lane]};
}

static inline void pc_set_lane(pc_register *reg, int lane, pc_scalar value) {
  reg->bits[lane] = value.bits;
  if (value.is_undefined)
    reg->has_undefined = reg->is_undefined[lane] = true;
}

// The rarer cases of the functions below.
void pc_spread_first_lane(const pc_thread_batch *batch, pc_register *reg);
void pc_clear_active_lanes(const pc_thread_batch *batch, pc_reg reg);
void pc_fill_active_lanes(const pc_thread_batch *batch, pc_reg reg, pc_scalar value);

// Makes every lane of the arrays valid.
static inline const pc_register *pc_spread(const pc_thread_batch *batch, pc_register *reg) {
  if (reg->is_uniform && !reg->is_spread)
    pc_spread_first_lane(batch, reg);
  return reg;
}

// Whether no lane that is not active will read what the register holds now.
static inline bool pc_is_replaced(const pc_thread_batch *batch, pc_reg reg) {
  return batch->is_converged || reg >= batch->code->first_temporary;
}

// Prepares a register for pc_set_lane() on each active lane.
static inline pc_register *pc_begin_write(const pc_thread_batch *batch, pc_reg reg) {
  pc_register *target = &batch->registers[reg];
  if (target->has_undefined || !pc_is_replaced(batch, reg))
    pc_clear_active_lanes(batch, reg);
  target->is_uniform = false;
  return target;
}

// Gives every active lane one value.
static inline void pc_write_uniform(const pc_thread_batch *batch, pc_reg reg, pc_scalar value) {
  if (!pc_is_replaced(batch, reg)) {
    pc_fill_active_lanes(batch, reg, value);
    return;
  }
  pc_register *target = pc_begin_write(batch, reg);
  pc_set_lane(target, 0, value);
  target->is_uniform = true;
  target->is_spread = false;
}

// ---- Running (schedule.c, compute.c, cells.c, memory.c, subgroup.c, plain.c)

// Runs `count` workgroups from `first` to their ends.
pc_status pc_run_batch(pc_thread_batch *batch, int64_t first, int count);

typedef pc_status pc_handler(pc_thread_batch *batch, const pc_instruction *instruction);
pc_handler pc_do_move, pc_do_arith, pc_do_fma, pc_do_select, pc_do_linear, pc_do_pick, pc_do_check;
pc_handler pc_do_allocate, pc_do_load, pc_do_store;
pc_handler pc_do_shuffle, pc_do_reduce, pc_do_matrix, pc_do_plain;

// One lane of an arith instruction, with taint passed on and NaNs counted.
pc_status pc_apply_in_lane(pc_thread_batch *batch, const pc_instruction *instruction, int lane,
                           pc_scalar left, pc_scalar right, pc_scalar *result);
// For a defined sum in a run with bounds. Threads have no bound for one that depends on its order,
// so a run that asks for its range finds it undefined.
void pc_bound_sum(const pc_thread_batch *batch, const pc_instruction *instruction, pc_dtype dtype,
                  bool is_exact, pc_scalar *sum);
void pc_release_cells(pc_memory *memory);

// ---- Messages (faults.c)

void pc_workgroup_position(const pc_code *code, int64_t workgroup, int64_t *position);
void pc_thread_position(const pc_code *code, int thread, int64_t *position);

typedef struct pc_fault_text {
  char text[320];
} pc_fault_text;
// "thread [1, 0, 0] of workgroup [2, 0, 0]"
pc_fault_text pc_name_thread(const pc_code *code, int64_t workgroup, int thread);
pc_fault_text pc_name_lane(const pc_thread_batch *batch, int lane);
// "the vector.load on line 12"
pc_fault_text pc_name_instruction(const pc_instruction *instruction);
// "element [1, 2] of shared memory from the memref.alloc on line 3"
pc_fault_text pc_name_element(const pc_buffer *buffer, int64_t address);

// PC_UNDEFINED, with the thread named. The caller adds the op's name and place.
pc_status pc_lane_fault(const pc_thread_batch *batch, int lane, const char *format, ...)
    PC_PRINTF(3);
// The same for a `what`, such as "the address", that is undefined.
pc_status pc_undefined_fault(const pc_thread_batch *batch, int lane, const char *what,
                             pc_scalar value);
pc_status pc_race_fault(const pc_thread_batch *batch, const pc_buffer *buffer, int64_t address,
                        pc_stamp now, pc_stamp earlier);
// For an element of global memory that is left with a tainted value.
pc_status pc_taint_fault(const pc_code *code, const pc_buffer *buffer, int64_t byte,
                         const pc_access_history *history, pc_diag *diag);

#endif
