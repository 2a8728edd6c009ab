// Checks claimed sums without computing them. The loops that move only one factor, such as a
// convolution's output channels, are folded away with random integer weights, in that factor and in
// the claim. What is left of the claim must equal a far smaller sum of products, which doubles hold
// exactly. docs/semantics.md gives the chance of a miss.
#include "interp/ops/convert.h"
#include "interp/ops/sums.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/random.h>

enum { RANDOM_BITS = 41, MOST_FOLDS = 4, FEWEST_FOLDED = 16, FEWEST_PRODUCTS = 1 << 18 };
// One position costs about as much alone as this many do in a tile.
enum { COST_OF_A_REPAIR = 32 };

// An operand of one of the smaller sums.
typedef struct array {
  void *data;
  pc_dtype dtype;
  int64_t steps[PC_MAX_MAP_SIZE], fold_step; // In the loops of the whole sum, and between folds.
} array;

typedef struct folding {
  const pc_sums *sums;
  int factor; // The one that is folded.
  bool is_folded[PC_MAX_MAP_SIZE];
  int weight_bits;
  int64_t folds;
} folding;

static bool moves_only(const pc_sum_loop *loop, int factor) {
  return loop->steps[PC_SUM] && loop->steps[factor] && !loop->steps[PC_LEFT + PC_RIGHT - factor];
}

// Takes the factor with fewer points of its own. Gives their number, or 0 if it saves too little.
static int64_t choose_factor(folding *fold) {
  const pc_sums *sums = fold->sums;
  int64_t counts[] = {1, 1}, products = 1;
  for (int i = 0; i < sums->loop_count; i++) {
    products *= sums->loops[i].count;
    for (int factor = PC_LEFT; factor <= PC_RIGHT; factor++)
      counts[factor] *= moves_only(&sums->loops[i], factor) ? sums->loops[i].count : 1;
  }
  fold->factor = counts[PC_LEFT] < counts[PC_RIGHT] ? PC_LEFT : PC_RIGHT;
  for (int i = 0; i < sums->loop_count; i++)
    fold->is_folded[i] = moves_only(&sums->loops[i], fold->factor);
  return counts[fold->factor] >= FEWEST_FOLDED && products >= FEWEST_PRODUCTS ? counts[fold->factor]
                                                                              : 0;
}

// The largest weights with which no partial sum passes 2^52 grains. False if they are too small.
static bool choose_weights(folding *fold, int64_t folded, int64_t count, double size,
                           double grain) {
  pc_dtype dtype = fold->sums->dtypes[PC_SUM];
  pc_measure claimed = pc_measure_elements(fold->sums->data[PC_SUM], dtype, count);
  grain = fmin(grain, claimed.grain);
  // A fold cannot see the sign of a zero, and would not match a claim that has been rounded.
  if (claimed.has_nonfinite || claimed.has_negative_zero ||
      (pc_dtype_is_float(dtype) && !pc_every_order_is_exact(dtype, claimed.largest, grain)))
    return false;
  double grains = (double)folded * (size + claimed.largest) / grain;
  if (!(grains >= 1 && grains < 0x1p52))
    return false;
  fold->weight_bits = 52 - ilogb(grains);
  fold->folds = pc_ceil_div(RANDOM_BITS, fold->weight_bits);
  return fold->folds <= MOST_FOLDS;
}

static array operand_array(const pc_sums *sums, int operand) {
  array view = {sums->data[operand], sums->dtypes[operand], {0}, 0};
  for (int i = 0; i < sums->loop_count; i++)
    view.steps[i] = sums->loops[i].steps[operand];
  return view;
}

// For each fold, dense doubles over the folded loops that move `operand`, or over the others that
// do. They are in the order that they have in the operand `like`.
static pc_status create_array(const folding *fold, int operand, bool of_folded, int like,
                              pc_tensor *memory, array *view, pc_diag *diag) {
  const pc_sum_loop *loops = fold->sums->loops;
  int count = fold->sums->loop_count;
  *view = (array){.dtype = PC_F64, .fold_step = 1};
  for (int i = 0; i < count; i++)
    view->steps[i] = loops[i].steps[operand] && fold->is_folded[i] == of_folded;
  for (int i = 0; i < count; i++) {
    view->fold_step *= view->steps[i] ? loops[i].count : 1;
    for (int j = 0; j < count; j++) {
      int64_t own = labs(loops[i].steps[like]), other = labs(loops[j].steps[like]);
      if (view->steps[j] && (other < own || (other == own && j > i)))
        view->steps[i] *= loops[j].count;
    }
  }
  PC_TRY(pc_tensor_create(PC_F64, 2, (int64_t[]){fold->folds, view->fold_step}, memory, diag));
  view->data = memory->view.data;
  return PC_OK;
}

// From the system, so that whoever made the claim cannot know them.
static pc_status draw_weights(const folding *fold, const pc_tensor *weights, pc_diag *diag) {
  size_t count = (size_t)pc_tensor_count(weights), bytes = count * sizeof(double);
  char *data = weights->view.data;
  for (size_t done = 0; done < bytes;) {
    ssize_t got = getrandom(data + done, bytes - done, 0);
    if (got < 0 && errno != EINTR)
      return PC_FAIL(diag, PC_SYSTEM, "cannot get random numbers: %s", strerror(errno));
    done += got < 0 ? 0 : (size_t)got;
  }
  for (pc_double_bits *weight = weights->view.data; count--; weight++)
    weight->value = (double)((int64_t)weight->bits >> (64 - fold->weight_bits));
  return PC_OK;
}

// sum (+)= left * right for each fold, over the loops that `has_loop` picks.
static pc_status multiply(const folding *fold, const bool *has_loop, const array *left,
                          const array *right, bool adds, const array *sum, pc_diag *diag) {
  pc_sums sums = {PC_DOUBLES, .data = {left->data, right->data, sum->data, sum->data},
                  .dtypes = {left->dtype, PC_F64, PC_F64, PC_F64}, .accumulator = PC_F64,
                  .starts_at_zero = !adds};
  for (int i = 0; i < fold->sums->loop_count; i++)
    if (has_loop[i])
      sums.loops[sums.loop_count++] =
          (pc_sum_loop){fold->sums->loops[i].count,
                        {left->steps[i], right->steps[i], sum->steps[i], sum->steps[i]}};
  if (fold->folds > 1)
    sums.loops[sums.loop_count++] =
        (pc_sum_loop){fold->folds, {0, right->fold_step, sum->fold_step, sum->fold_step}};
  return pc_sum(&sums, diag);
}

// For each fold and each position that is left: the folded sums, less the folded claim.
static pc_status find_residues(const folding *fold, pc_tensor *memory, array *residues,
                               pc_diag *diag) {
  const pc_sums *sums = fold->sums;
  int other = PC_LEFT + PC_RIGHT - fold->factor;
  bool moves_factor[PC_MAX_MAP_SIZE] = {0}, is_left[PC_MAX_MAP_SIZE] = {0},
       moves_sum[PC_MAX_MAP_SIZE] = {0};
  array operands[PC_SUM_OPERANDS], weights, folded;
  for (int operand = 0; operand < PC_SUM_OPERANDS; operand++)
    operands[operand] = operand_array(sums, operand);
  for (int i = 0; i < sums->loop_count; i++) {
    moves_factor[i] = sums->loops[i].steps[fold->factor];
    is_left[i] = !fold->is_folded[i];
    moves_sum[i] = sums->loops[i].steps[PC_SUM];
  }
  PC_SCOPED pc_tensor weight_memory = {0};
  PC_SCOPED pc_tensor folded_memory = {0};
  PC_TRY(create_array(fold, PC_SUM, true, PC_SUM, &weight_memory, &weights, diag));
  PC_TRY(create_array(fold, fold->factor, false, other, &folded_memory, &folded, diag));
  PC_TRY(create_array(fold, PC_SUM, false, PC_SUM, memory, residues, diag));
  PC_TRY(draw_weights(fold, &weight_memory, diag));

  PC_TRY(multiply(fold, moves_factor, &operands[fold->factor], &weights, false, &folded, diag));
  PC_TRY(multiply(fold, is_left, &operands[other], &folded, false, residues, diag));
  if (!sums->starts_at_zero)
    PC_TRY(multiply(fold, moves_sum, &operands[PC_START], &weights, true, residues, diag));
  for (int64_t i = 0; i < fold->folds * weights.fold_step; i++)
    ((double *)weights.data)[i] *= -1;
  return multiply(fold, moves_sum, &operands[PC_SUM], &weights, true, residues, diag);
}

static bool disagrees(const folding *fold, const array *residues, int64_t position) {
  bool is_zero = true;
  for (int64_t i = 0; i < fold->folds; i++)
    is_zero &= ((const double *)residues->data)[i * residues->fold_step + position] == 0;
  return !is_zero;
}

// Computes the sums that were folded into one position.
static pc_status repair(const folding *fold, const array *residues, int64_t position, void *result,
                        pc_diag *diag) {
  pc_sums part = *fold->sums;
  part.data[PC_SUM] = result;
  part.loop_count = 0;
  for (int i = 0; i < fold->sums->loop_count; i++) {
    const pc_sum_loop *loop = &fold->sums->loops[i];
    if (!residues->steps[i])
      part.loops[part.loop_count++] = *loop;
    for (int operand = 0; residues->steps[i] && operand < PC_SUM_OPERANDS; operand++)
      part.data[operand] = (char *)part.data[operand] +
                           position / residues->steps[i] % loop->count * loop->steps[operand] *
                               (int64_t)pc_dtype_size(part.dtypes[operand]);
  }
  return pc_sum(&part, diag);
}

pc_status pc_confirm_sums(const pc_sums *sums, int64_t count, double size, double grain,
                          pc_tensor *result, bool *is_done, pc_diag *diag) {
  folding fold = {.sums = sums};
  int64_t folded = choose_factor(&fold), wrong = 0;
  if (!folded || sums->has_negative_zero_start ||
      !choose_weights(&fold, folded, count, size, grain))
    return PC_OK;
  PC_SCOPED pc_tensor memory = {0};
  array residues;
  PC_TRY(find_residues(&fold, &memory, &residues, diag));
  for (int64_t position = 0; position < residues.fold_step; position++)
    wrong += disagrees(&fold, &residues, position);
  if (wrong * COST_OF_A_REPAIR > residues.fold_step)
    return PC_OK;
  *is_done = true;
  if (!wrong)
    return PC_OK;
  ptrdiff_t offset = (char *)sums->data[PC_SUM] - (char *)result->view.data;
  PC_TRY(pc_tensor_make_private(result, diag));
  for (int64_t position = 0; position < residues.fold_step; position++)
    if (disagrees(&fold, &residues, position))
      PC_TRY(repair(&fold, &residues, position, (char *)result->view.data + offset, diag));
  return PC_OK;
}
