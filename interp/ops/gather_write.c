// The consumer of runs that writes them into a tensor.
#include "interp/ops/gather.h"

typedef struct writer {
  char *target;
  const char *source;
  int64_t size;
  uint64_t padding;
  int64_t source_scale; // 0 when every source element is the first.
} writer;

static void write_runs(void *context, const pc_span_run *runs, int count, int64_t target_base,
                       int64_t source_base) {
  const writer *out = context;
  for (const pc_span_run *run = runs; run < runs + count; run++) {
    const void *source =
        run->is_padding ? (const char *)&out->padding
                        : out->source + (source_base + run->from) * out->source_scale * out->size;
    pc_copy_run(out->target + (target_base + run->at) * out->size, 1, source,
                run->step * out->source_scale, run->length, (size_t)out->size);
  }
}

void pc_gather_data(const pc_gather *gather, const pc_tensor *target, const pc_tensor *source,
                    uint64_t padding) {
  writer out = {target->view.data, source->view.data, (int64_t)pc_dtype_size(target->view.dtype),
                padding, 1};
  pc_gather_runs(gather, write_runs, &out);
}

pc_status pc_gather_undefined(const pc_gather *gather, const pc_tensor *target,
                              const pc_tensor *source, bool padding_is_undefined, pc_diag *diag) {
  if (!padding_is_undefined && !pc_tensor_may_be_undefined(source))
    return PC_OK;
  PC_TRY(pc_tensor_track_undefined(target, diag));
  pc_view flags = pc_tensor_undefined_view(source);
  writer out = {pc_tensor_undefined_view(target).data, flags.data, 1, padding_is_undefined,
                pc_view_span(&flags) > 1};
  pc_gather_runs(gather, write_runs, &out);
  return PC_OK;
}
