// The instructions in which the lanes of a subgroup exchange values.
#include "interp/fast/vectorized.h"
#include "interp/simt/batch.h"

#include <math.h>

// The lanes of the subgroup that `lane` is in. A workgroup's last may be short.
static pc_lane_run subgroup_of(const pc_thread_batch *batch, int lane) {
  int size = (int)batch->code->grid.subgroup_size, thread = batch->threads[lane];
  int begin = lane - thread % size;
  return (pc_lane_run){begin, (int)pc_min(begin + size, lane - thread + batch->code->thread_count)};
}

static void mark_active(const pc_thread_batch *batch, bool *is_active) {
  memset(is_active, false, (size_t)batch->lane_count);
  PC_FOR_EACH_LANE (lane, batch)
    is_active[lane] = true;
}

// A lane that is not there, or not active, gives an undefined value.
pc_status pc_do_shuffle(pc_thread_batch *batch, const pc_instruction *instruction) {
  bool is_active[PC_MAX_THREADS];
  mark_active(batch, is_active);
  pc_register *target = pc_begin_write(batch, instruction->out.items[0]);
  PC_FOR_EACH_LANE (lane, batch) {
    pc_lane_run subgroup = subgroup_of(batch, lane);
    pc_scalar from = pc_lane_of(pc_input(batch, instruction, 1), lane);
    pc_scalar value = from.is_undefined ? from : (pc_scalar){.is_undefined = true};
    if (!from.is_undefined && from.bits < (uint64_t)(subgroup.end - subgroup.begin) &&
        is_active[subgroup.begin + (int)from.bits])
      value = pc_lane_of(pc_input(batch, instruction, 0), subgroup.begin + (int)from.bits);
    pc_set_lane(target, lane, value);
  }
  return PC_OK;
}

// Combines the active lanes of each cluster, in order.
pc_status pc_do_reduce(pc_thread_batch *batch, const pc_instruction *instruction) {
  bool remains[PC_MAX_THREADS];
  mark_active(batch, remains);
  const pc_register *source = pc_input(batch, instruction, 0);
  pc_register *target = pc_begin_write(batch, instruction->out.items[0]);
  int stride = instruction->cluster_stride, reach = instruction->cluster_size * stride;
  PC_FOR_EACH_LANE (first, batch) {
    if (!remains[first])
      continue;
    pc_lane_run subgroup = subgroup_of(batch, first);
    int end = (int)pc_min(first - (first - subgroup.begin) % reach + reach, subgroup.end);
    pc_scalar total = pc_lane_of(source, first);
    for (int lane = first + stride; lane < end; lane += stride)
      if (remains[lane])
        PC_TRY(pc_apply_in_lane(batch, instruction, lane, total, pc_lane_of(source, lane), &total));
    for (int lane = first; lane < end; lane += stride) {
      if (remains[lane])
        pc_set_lane(target, lane, total);
      remains[lane] = false;
    }
  }
  return PC_OK;
}

// ---- Matrix instructions

enum { MOST_LANES = 64 };

static void mark(pc_matrix *target, int index, uint64_t taint) {
  if (!target->has_undefined)
    memset(target->undefined, 0, sizeof target->undefined);
  target->has_undefined = target->undefined[index].is_undefined = true;
  if (taint)
    target->undefined[index].bits = taint;
}

static void decode(const pc_matrix_product *product, pc_matrix_operand operand,
                   const uint64_t *bits, const uint16_t *indices, int lanes, double *values) {
  pc_dtype dtype = product->dtypes[operand];
  const float *table = product->values[operand];
  if (table)
    for (int lane = 0; lane < lanes; lane++)
      values[indices[lane]] = table[bits[lane]];
  else if (pc_dtype_is_float(dtype))
    for (int lane = 0; lane < lanes; lane++)
      values[indices[lane]] = pc_float_decode(dtype, bits[lane]);
  else if (operand != PC_MATRIX_C && product->is_unsigned[operand])
    for (int lane = 0; lane < lanes; lane++)
      values[indices[lane]] = (double)bits[lane];
  else
    for (int lane = 0; lane < lanes; lane++)
      values[indices[lane]] = (double)pc_sign_extend(dtype, bits[lane]);
}

// Where two lanes hold one element and disagree, it is undefined.
static void collect(const pc_thread_batch *batch, const pc_instruction *instruction,
                    int first_input, pc_matrix_operand operand, pc_lane_run subgroup,
                    pc_matrix *target) {
  const pc_matrix_product *product = instruction->product;
  int lanes = subgroup.end - subgroup.begin, half = lanes / 2;
  target->has_undefined = false;
  for (int element = 0; element < product->fragment_sizes[operand]; element++) {
    const pc_register *source =
        pc_spread(batch, pc_input(batch, instruction, first_input + element));
    const uint16_t *indices = product->indices[operand] + (ptrdiff_t)element * lanes;
    const uint64_t *bits = source->bits + subgroup.begin;
    uint64_t defined[MOST_LANES];
    for (int lane = 0; source->has_undefined && lane < lanes; lane++) {
      bool is_undefined = source->is_undefined[subgroup.begin + lane];
      defined[lane] = is_undefined ? 0 : bits[lane];
      if (is_undefined)
        mark(target, indices[lane], bits[lane]);
    }
    for (int lane = 0; indices[0] == indices[half] && lane < half; lane++)
      if (bits[lane] != bits[lane + half])
        mark(target, indices[lane], 0);
    decode(product, operand, source->has_undefined ? defined : bits, indices, lanes,
           target->values);
  }
}

FOR_EACH_ISA static void multiply_add(const pc_matrix_layout *layout, const double *restrict a,
                                      const double *restrict b, double *restrict c) {
  enum { STRIP = 8 }; // Divides every n.
  ptrdiff_t m = layout->m, n = layout->n, k = layout->k;
  for (ptrdiff_t row = 0; row < m; row++) {
    for (ptrdiff_t column = 0; column < n; column += STRIP) {
      double sums[STRIP];
      memcpy(sums, c + row * n + column, sizeof sums);
      for (ptrdiff_t step = 0; step < k; step++)
        for (int i = 0; i < STRIP; i++)
          sums[i] += a[row * k + step] * b[step * n + column + i];
      memcpy(c + row * n + column, sums, sizeof sums);
    }
  }
}

// An undefined element of A spoils its row of the result, and one of B its column.
static void pass_on_undefined(const pc_matrix_layout *layout, const pc_matrix *a,
                              const pc_matrix *b, pc_matrix *c) {
  for (int i = 0; a->has_undefined && i < layout->m * layout->k; i++)
    for (int column = 0; a->undefined[i].is_undefined && column < layout->n; column++)
      mark(c, i / layout->k * layout->n + column, a->undefined[i].bits);
  for (int i = 0; b->has_undefined && i < layout->k * layout->n; i++)
    for (int row = 0; b->undefined[i].is_undefined && row < layout->m; row++)
      mark(c, row * layout->n + i % layout->n, b->undefined[i].bits);
}

// Whether every sum is exact in any order, going by the largest and the finest of each operand.
static bool are_exact(const pc_matrix_product *product, const pc_matrix *operands) {
  const pc_matrix_layout *layout = product->layout;
  int counts[] = {layout->m * layout->k, layout->k * layout->n, layout->m * layout->n};
  double largest[3] = {0}, finest[] = {INFINITY, INFINITY, INFINITY};
  for (int operand = 0; operand < 3; operand++) {
    for (int i = 0; i < counts[operand]; i++) {
      double value = operands[operand].values[i];
      if (!isfinite(value))
        return false;
      largest[operand] = fmax(largest[operand], fabs(value));
      finest[operand] = fmin(finest[operand], pc_quantum_of(value));
    }
  }
  return pc_every_order_is_exact(product->dtypes[PC_MATRIX_C],
                                 largest[0] * largest[1] * layout->k + largest[2],
                                 fmin(finest[0] * finest[1], finest[2]));
}

static void multiply_in_subgroup(pc_thread_batch *batch, const pc_instruction *instruction,
                                 pc_lane_run subgroup) {
  const pc_matrix_product *product = instruction->product;
  pc_matrix *operands = batch->matrices, *sums = &operands[PC_MATRIX_C];
  int first_input = 0, lanes = subgroup.end - subgroup.begin;
  for (pc_matrix_operand operand = PC_MATRIX_A; operand <= PC_MATRIX_C; operand++) {
    collect(batch, instruction, first_input, operand, subgroup, &operands[operand]);
    first_input += product->fragment_sizes[operand];
  }
  pc_dtype dtype = product->dtypes[PC_MATRIX_C];
  bool is_bounded = batch->bounds && pc_dtype_is_float(dtype);
  bool is_exact = is_bounded && are_exact(product, operands);
  multiply_add(product->layout, operands[PC_MATRIX_A].values, operands[PC_MATRIX_B].values,
               sums->values);
  pass_on_undefined(product->layout, &operands[PC_MATRIX_A], &operands[PC_MATRIX_B], sums);

  for (int element = 0; element < instruction->out.count; element++) {
    pc_register *target = &batch->registers[instruction->out.items[element]];
    for (int lane = 0; lane < lanes; lane++) {
      int index = product->indices[PC_MATRIX_C][element * lanes + lane];
      double sum = sums->values[index];
      pc_scalar result = {.bits = pc_dtype_is_float(dtype)
                                      ? pc_float_encode(dtype, sum)
                                      : pc_truncate(dtype, (uint64_t)(int64_t)sum)};
      if (sums->has_undefined && sums->undefined[index].is_undefined) {
        result = sums->undefined[index];
      } else if (isnan(sum)) {
        pc_note_computed(&batch->plain, dtype, &result);
        result.bits = result.is_undefined ? 0 : result.bits;
      }
      if (is_bounded && !result.is_undefined)
        pc_bound_sum(batch, instruction, dtype, is_exact, &result);
      pc_set_lane(target, subgroup.begin + lane, result);
    }
  }
}

pc_status pc_do_matrix(pc_thread_batch *batch, const pc_instruction *instruction) {
  int size = (int)batch->code->grid.subgroup_size;
  for (int i = 0; i < instruction->out.count; i++)
    pc_begin_write(batch, instruction->out.items[i]);
  PC_FOR_EACH_RUN (run, batch) {
    for (int lane = run->begin; lane < run->end; lane += size) {
      pc_lane_run subgroup = subgroup_of(batch, lane);
      if (subgroup.begin != lane || subgroup.end != lane + size || subgroup.end > run->end)
        return pc_lane_fault(batch, lane, "only some of the subgroup's %d lanes are here", size);
      multiply_in_subgroup(batch, instruction, subgroup);
    }
  }
  return PC_OK;
}
