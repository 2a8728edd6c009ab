#include "interp/fast/freivalds.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/random.h>

enum { RANDOM_BITS = 42, MOST_ROUNDS = 4, FEWEST_PROJECTED = 16, FEWEST_PRODUCTS = 1 << 18 };

static bool moves_only(const pc_contraction_loop *loop, int factor) {
  return loop->steps[PC_SUM] && loop->steps[factor] && !loop->steps[PC_LEFT + PC_RIGHT - factor];
}

int64_t pc_choose_projected_factor(pc_freivalds *check) {
  const pc_contraction *sums = check->sums;
  int64_t counts[] = {1, 1}, products = 1;
  for (int i = 0; i < sums->loop_count; i++) {
    products *= sums->loops[i].count;
    for (int factor = PC_LEFT; factor <= PC_RIGHT; factor++)
      counts[factor] *= moves_only(&sums->loops[i], factor) ? sums->loops[i].count : 1;
  }
  check->factor = counts[PC_LEFT] < counts[PC_RIGHT] ? PC_LEFT : PC_RIGHT;
  for (int i = 0; i < sums->loop_count; i++)
    check->is_projected[i] = moves_only(&sums->loops[i], check->factor);
  return counts[check->factor] >= FEWEST_PROJECTED && products >= FEWEST_PRODUCTS
             ? counts[check->factor]
             : 0;
}

bool pc_choose_freivalds_weights(pc_freivalds *check, double quanta) {
  if (!(quanta >= 1 && quanta < 0x1p52))
    return false;
  check->weight_bits = 52 - ilogb(quanta);
  check->rounds = pc_ceil_div(RANDOM_BITS, check->weight_bits);
  return check->rounds <= MOST_ROUNDS;
}

static pc_freivalds_array operand_array(const pc_contraction *sums, int operand) {
  pc_freivalds_array view = {sums->data[operand], sums->dtypes[operand],
                             .pad = operand < PC_START ? sums->pads[operand] : NULL};
  for (int i = 0; i < sums->loop_count; i++)
    view.steps[i] = sums->loops[i].steps[operand];
  return view;
}

// For each round, dense doubles over the projected loops that move `operand`, or over the others
// that do. They are in the order that they have in the operand `like`.
static pc_status create_array(const pc_freivalds *check, int operand, bool of_projected, int like,
                              pc_tensor *memory, pc_freivalds_array *view, pc_diag *diag) {
  const pc_contraction_loop *loops = check->sums->loops;
  int count = check->sums->loop_count;
  *view = (pc_freivalds_array){.dtype = PC_F64, .round_step = 1};
  for (int i = 0; i < count; i++)
    view->steps[i] = loops[i].steps[operand] && check->is_projected[i] == of_projected;
  for (int i = 0; i < count; i++) {
    view->round_step *= view->steps[i] ? loops[i].count : 1;
    for (int j = 0; j < count; j++) {
      int64_t own = labs(loops[i].steps[like]), other = labs(loops[j].steps[like]);
      if (view->steps[j] && (other < own || (other == own && j > i)))
        view->steps[i] *= loops[j].count;
    }
  }
  PC_TRY(pc_tensor_create(PC_F64, 2, (int64_t[]){check->rounds, view->round_step}, memory, diag));
  view->data = memory->view.data;
  return PC_OK;
}

// From the system, so that whoever made the candidate cannot know them.
static pc_status draw_weights(const pc_freivalds *check, const pc_tensor *weights, pc_diag *diag) {
  size_t count = (size_t)pc_tensor_count(weights), bytes = count * sizeof(double);
  char *data = weights->view.data;
  for (size_t done = 0; done < bytes;) {
    ssize_t got = getrandom(data + done, bytes - done, 0);
    if (got < 0 && errno != EINTR)
      return PC_FAIL(diag, PC_SYSTEM, "cannot get random numbers: %s", strerror(errno));
    done += got < 0 ? 0 : (size_t)got;
  }
  for (pc_double_bits *weight = weights->view.data; count--; weight++)
    weight->value = (double)((int64_t)weight->bits >> (64 - check->weight_bits));
  return PC_OK;
}

// sum (+)= left * right for each round, over the loops that `has_loop` picks.
static pc_status multiply(const pc_freivalds *check, const bool *has_loop,
                          const pc_freivalds_array *left, const pc_freivalds_array *right,
                          bool adds, const pc_freivalds_array *sum, pc_diag *diag) {
  pc_contraction sums = {PC_DOUBLES,
                         .data = {left->data, right->data, sum->data, sum->data},
                         .dtypes = {left->dtype, PC_F64, PC_F64, PC_F64},
                         .accumulator = PC_F64,
                         .starts_at_zero = !adds,
                         .pads = {left->pad}};
  for (int i = 0; i < check->sums->loop_count; i++)
    if (has_loop[i])
      sums.loops[sums.loop_count++] =
          (pc_contraction_loop){check->sums->loops[i].count,
                                {left->steps[i], right->steps[i], sum->steps[i], sum->steps[i]}};
  if (check->rounds > 1)
    sums.loops[sums.loop_count++] = (pc_contraction_loop){
        check->rounds, {0, right->round_step, sum->round_step, sum->round_step}};
  return pc_run_contraction(&sums, diag);
}

pc_status pc_find_residues(pc_freivalds *check, pc_diag *diag) {
  const pc_contraction *sums = check->sums;
  int other = PC_LEFT + PC_RIGHT - check->factor;
  bool moves_factor[PC_MAX_MAP_SIZE] = {0}, is_left[PC_MAX_MAP_SIZE] = {0},
       moves_sum[PC_MAX_MAP_SIZE] = {0};
  pc_freivalds_array operands[PC_CONTRACTION_OPERANDS], projected, *weights = &check->weights,
                                                                   *residues = &check->residues;
  for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++)
    operands[operand] = operand_array(sums, operand);
  for (int i = 0; i < sums->loop_count; i++) {
    moves_factor[i] = sums->loops[i].steps[check->factor];
    is_left[i] = !check->is_projected[i];
    moves_sum[i] = sums->loops[i].steps[PC_SUM];
  }
  PC_SCOPED pc_tensor projected_memory = {0};
  PC_TRY(create_array(check, PC_SUM, true, PC_SUM, &check->weight_memory, weights, diag));
  PC_TRY(create_array(check, check->factor, false, other, &projected_memory, &projected, diag));
  PC_TRY(create_array(check, PC_SUM, false, PC_SUM, &check->residue_memory, residues, diag));
  PC_TRY(draw_weights(check, &check->weight_memory, diag));

  PC_TRY(multiply(check, moves_factor, &operands[check->factor], weights, false, &projected, diag));
  PC_TRY(multiply(check, is_left, &operands[other], &projected, false, residues, diag));
  if (!sums->starts_at_zero)
    PC_TRY(multiply(check, moves_sum, &operands[PC_START], weights, true, residues, diag));
  for (int64_t i = 0; i < check->rounds * weights->round_step; i++)
    ((double *)weights->data)[i] *= -1;
  return multiply(check, moves_sum, &operands[PC_SUM], weights, true, residues, diag);
}
