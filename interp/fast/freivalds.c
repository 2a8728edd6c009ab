#include "interp/fast/freivalds.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/random.h>

enum { RANDOM_BITS = 42, MOST_FOLDS = 4, FEWEST_FOLDED = 16, FEWEST_PRODUCTS = 1 << 18 };

static bool moves_only(const pc_contraction_loop *loop, int factor) {
  return loop->steps[PC_SUM] && loop->steps[factor] && !loop->steps[PC_LEFT + PC_RIGHT - factor];
}

int64_t pc_choose_projected_factor(pc_freivalds *fold) {
  const pc_contraction *sums = fold->sums;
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

bool pc_choose_freivalds_weights(pc_freivalds *fold, double quanta) {
  if (!(quanta >= 1 && quanta < 0x1p52))
    return false;
  fold->weight_bits = 52 - ilogb(quanta);
  fold->folds = pc_ceil_div(RANDOM_BITS, fold->weight_bits);
  return fold->folds <= MOST_FOLDS;
}

static pc_freivalds_array operand_array(const pc_contraction *sums, int operand) {
  pc_freivalds_array view = {sums->data[operand], sums->dtypes[operand], {0}, 0};
  for (int i = 0; i < sums->loop_count; i++)
    view.steps[i] = sums->loops[i].steps[operand];
  return view;
}

// For each fold, dense doubles over the folded loops that move `operand`, or over the others that
// do. They are in the order that they have in the operand `like`.
static pc_status create_array(const pc_freivalds *fold, int operand, bool of_folded, int like,
                              pc_tensor *memory, pc_freivalds_array *view, pc_diag *diag) {
  const pc_contraction_loop *loops = fold->sums->loops;
  int count = fold->sums->loop_count;
  *view = (pc_freivalds_array){.dtype = PC_F64, .fold_step = 1};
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

// From the system, so that whoever made the candidate cannot know them.
static pc_status draw_weights(const pc_freivalds *fold, const pc_tensor *weights, pc_diag *diag) {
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
static pc_status multiply(const pc_freivalds *fold, const bool *has_loop,
                          const pc_freivalds_array *left, const pc_freivalds_array *right,
                          bool adds, const pc_freivalds_array *sum, pc_diag *diag) {
  pc_contraction sums = {PC_DOUBLES, .data = {left->data, right->data, sum->data, sum->data},
                         .dtypes = {left->dtype, PC_F64, PC_F64, PC_F64}, .accumulator = PC_F64,
                         .starts_at_zero = !adds};
  for (int i = 0; i < fold->sums->loop_count; i++)
    if (has_loop[i])
      sums.loops[sums.loop_count++] =
          (pc_contraction_loop){fold->sums->loops[i].count,
                                {left->steps[i], right->steps[i], sum->steps[i], sum->steps[i]}};
  if (fold->folds > 1)
    sums.loops[sums.loop_count++] =
        (pc_contraction_loop){fold->folds, {0, right->fold_step, sum->fold_step, sum->fold_step}};
  return pc_run_contraction(&sums, diag);
}

pc_status pc_find_residues(pc_freivalds *fold, pc_diag *diag) {
  const pc_contraction *sums = fold->sums;
  int other = PC_LEFT + PC_RIGHT - fold->factor;
  bool moves_factor[PC_MAX_MAP_SIZE] = {0}, is_left[PC_MAX_MAP_SIZE] = {0},
       moves_sum[PC_MAX_MAP_SIZE] = {0};
  pc_freivalds_array operands[PC_CONTRACTION_OPERANDS], folded, *weights = &fold->weights,
                                                                *residues = &fold->residues;
  for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++)
    operands[operand] = operand_array(sums, operand);
  for (int i = 0; i < sums->loop_count; i++) {
    moves_factor[i] = sums->loops[i].steps[fold->factor];
    is_left[i] = !fold->is_folded[i];
    moves_sum[i] = sums->loops[i].steps[PC_SUM];
  }
  PC_SCOPED pc_tensor folded_memory = {0};
  PC_TRY(create_array(fold, PC_SUM, true, PC_SUM, &fold->weight_memory, weights, diag));
  PC_TRY(create_array(fold, fold->factor, false, other, &folded_memory, &folded, diag));
  PC_TRY(create_array(fold, PC_SUM, false, PC_SUM, &fold->residue_memory, residues, diag));
  PC_TRY(draw_weights(fold, &fold->weight_memory, diag));

  PC_TRY(multiply(fold, moves_factor, &operands[fold->factor], weights, false, &folded, diag));
  PC_TRY(multiply(fold, is_left, &operands[other], &folded, false, residues, diag));
  if (!sums->starts_at_zero)
    PC_TRY(multiply(fold, moves_sum, &operands[PC_START], weights, true, residues, diag));
  for (int64_t i = 0; i < fold->folds * weights->fold_step; i++)
    ((double *)weights->data)[i] *= -1;
  return multiply(fold, moves_sum, &operands[PC_SUM], weights, true, residues, diag);
}
