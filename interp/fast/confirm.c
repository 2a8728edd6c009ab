// From a Freivalds check's residues to a verdict on each position of a candidate.
#include "interp/base/parallel.h"
#include "interp/fast/convert.h"
#include "interp/fast/freivalds.h"

#include <math.h>

// One position, or one sum, costs about as much alone as this many do in a tile.
enum { COST_OF_A_REPAIR = 32, COST_OF_ONE_SUM = 400, COST_OF_ONE_SUM_OF_INTEGERS = 2000 };

typedef struct confirmation {
  pc_freivalds check;
  // A candidate float whose bits without the sign are at least these may be a rounded sum; or 0.
  uint64_t least_rounded;
  int64_t *candidate_offsets; // Of each projected point.
} confirmation;

// The sums at element `index` of `array`. The loops that it has are left with one turn.
static pc_contraction sums_at(const pc_contraction *sums, const pc_freivalds_array *array,
                              int64_t index) {
  pc_contraction part = *sums;
  for (int i = 0; i < sums->loop_count; i++) {
    pc_contraction_loop *loop = &part.loops[i];
    if (!array->steps[i])
      continue;
    for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++)
      part.data[operand] = (char *)part.data[operand] +
                           index / array->steps[i] % loop->count * loop->steps[operand] *
                               (int64_t)pc_dtype_size(part.dtypes[operand]);
    loop->count = 1;
  }
  return part;
}

static pc_status add_up(pc_contraction part, pc_diag *diag) {
  int kept = 0;
  for (int i = 0; i < part.loop_count; i++)
    if (part.loops[i].count > 1)
      part.loops[kept++] = part.loops[i];
  part.loop_count = kept;
  return pc_run_contraction(&part, diag);
}

static double *element_of(const pc_freivalds_array *array, int64_t round, int64_t index) {
  return (double *)array->data + round * array->round_step + index;
}

static bool disagrees(const pc_freivalds *check, int64_t position) {
  bool is_zero = true;
  for (int64_t i = 0; i < check->rounds; i++)
    is_zero &= *element_of(&check->residues, i, position) == 0;
  return !is_zero;
}

static bool may_be_rounded(const confirmation *job, const void *candidate, int64_t index) {
  size_t size = pc_dtype_size(job->check.sums->dtypes[PC_SUM]);
  return (pc_load_bits(candidate, size, index) & UINT64_MAX >> (65 - 8 * size)) >=
         job->least_rounded;
}

// Sets `least_rounded`. False if so many candidates may be rounded that the check would not pay.
static bool allow_for_rounding(confirmation *job, int64_t count, double largest, double quantum) {
  enum { SAMPLES = 4093 };
  const pc_contraction *sums = job->check.sums;
  pc_dtype dtype = sums->dtypes[PC_SUM];
  if (!pc_dtype_is_float(dtype) || pc_every_order_is_exact(dtype, largest + quantum, quantum))
    return true;
  if (!pc_every_order_is_exact(dtype, quantum, quantum))
    return false;
  double exact = quantum;
  while (pc_every_order_is_exact(dtype, 2 * exact, quantum))
    exact *= 2;
  job->least_rounded = pc_float_encode(dtype, exact);
  int64_t step = count / SAMPLES | 1, found = 0;
  for (int64_t i = 0; i < count; i += step)
    found += may_be_rounded(job, sums->data[PC_SUM], i);
  return found * step * (sums->integer_bytes ? COST_OF_ONE_SUM_OF_INTEGERS : COST_OF_ONE_SUM) <=
         count;
}

// Makes each of the position's sums that may have been rounded. If it rounds to the candidate, its
// share of the residues is taken out. If not, or without memory, the position disagrees.
static void settle_rounding(const confirmation *job, int64_t position) {
  const pc_freivalds *check = &job->check;
  const pc_contraction all = sums_at(check->sums, &check->residues, position);
  pc_dtype dtype = all.dtypes[PC_SUM];
  for (int64_t point = 0; point < check->weights.round_step; point++) {
    if (!may_be_rounded(job, all.data[PC_SUM], job->candidate_offsets[point]))
      continue;
    pc_contraction one = sums_at(&all, &check->weights, point);
    uint64_t candidate = pc_load_bits(one.data[PC_SUM], pc_dtype_size(dtype), 0);
    double sum = 0;
    one.data[PC_SUM] = &sum;
    one.dtypes[PC_SUM] = PC_F64;
    pc_diag unused;
    if (add_up(one, &unused) != PC_OK || pc_float_encode(dtype, sum) != candidate) {
      *element_of(&check->residues, 0, position) = NAN;
      return;
    }
    for (int64_t i = 0; i < check->rounds; i++)
      *element_of(&check->residues, i, position) -=
          *element_of(&check->weights, i, point) * (pc_float_decode(dtype, candidate) - sum);
  }
}

static void settle_positions(const void *context, int64_t begin, int64_t end) {
  const confirmation *job = context;
  for (int64_t position = begin; position < end; position++)
    if (disagrees(&job->check, position))
      settle_rounding(job, position);
}

static pc_status settle_all_rounding(confirmation *job, int64_t count, pc_diag *diag) {
  const pc_contraction *sums = job->check.sums;
  const pc_freivalds_array *weights = &job->check.weights;
  PC_SCOPED pc_tensor memory = {0};
  PC_TRY(pc_tensor_create(PC_I64, 1, &weights->round_step, &memory, diag));
  job->candidate_offsets = memory.view.data;
  for (int64_t point = 0; point < weights->round_step; point++)
    job->candidate_offsets[point] =
        ((char *)sums_at(sums, weights, point).data[PC_SUM] - (char *)sums->data[PC_SUM]) /
        (int64_t)pc_dtype_size(sums->dtypes[PC_SUM]);
  pc_finish_pads(sums);
  pc_parallel_for(job->check.residues.round_step, 8 * count, settle_positions, job);
  return PC_OK;
}

// Computes the sums of the positions that disagree, unless there are too many.
static pc_status repair(const pc_freivalds *check, pc_tensor *result, bool *is_done,
                        pc_diag *diag) {
  int64_t positions = check->residues.round_step, wrong = 0;
  for (int64_t position = 0; position < positions; position++)
    wrong += disagrees(check, position);
  *is_done = wrong * COST_OF_A_REPAIR <= positions;
  if (!wrong || !*is_done)
    return PC_OK;
  pc_contraction copy = *check->sums;
  ptrdiff_t offset = (char *)copy.data[PC_SUM] - (char *)result->view.data;
  PC_TRY(pc_tensor_make_private(result, diag));
  copy.data[PC_SUM] = (char *)result->view.data + offset;
  for (int64_t position = 0; position < positions; position++)
    if (disagrees(check, position))
      PC_TRY(add_up(sums_at(&copy, &check->residues, position), diag));
  return PC_OK;
}

pc_status pc_confirm_contraction(const pc_contraction *sums, int64_t count, double size,
                                 double quantum, pc_tensor *result, bool *is_done, pc_diag *diag) {
  confirmation job = {{.sums = sums}, .least_rounded = 0};
  int64_t projected = pc_choose_projected_factor(&job.check);
  if (!projected || sums->has_negative_zero_start)
    return PC_OK;
  pc_measure candidate = pc_measure_elements(sums->data[PC_SUM], sums->dtypes[PC_SUM], count);
  quantum = fmin(quantum, candidate.quantum);
  // The check cannot see the sign of a zero.
  if (candidate.has_nonfinite || candidate.has_negative_zero ||
      !pc_choose_freivalds_weights(&job.check,
                                   (double)projected * (size + candidate.largest) / quantum) ||
      !allow_for_rounding(&job, count, candidate.largest, quantum))
    return PC_OK;
  pc_status status = pc_find_residues(&job.check, diag);
  if (status == PC_OK && job.least_rounded)
    status = settle_all_rounding(&job, count, diag);
  if (status == PC_OK)
    status = repair(&job.check, result, is_done, diag);
  pc_tensor_release(&job.check.weight_memory);
  pc_tensor_release(&job.check.residue_memory);
  return status;
}
