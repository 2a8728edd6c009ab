// The consumer of runs that writes them into a tensor.
#include "interp/ops/gather.h"

enum { SHORT_RUN_BYTES = 64 };

typedef struct writer {
  char *target;
  const char *source;
  int64_t size;
  int64_t source_scale; // 0 when every source element is the first.
  uint64_t padding[SHORT_RUN_BYTES / 8];
} writer;

// Two moves that may overlap cover a short run for less than a call would cost.
static inline void copy_short(char *target, const char *source, size_t bytes) {
#define COPY_BOTH_ENDS(width)                                                                      \
  (memcpy(target, source, width), memcpy(target + bytes - (width), source + bytes - (width), width))
  if (bytes >= 32)
    COPY_BOTH_ENDS(32);
  else if (bytes >= 16)
    COPY_BOTH_ENDS(16);
  else if (bytes >= 8)
    COPY_BOTH_ENDS(8);
  else if (bytes >= 4)
    COPY_BOTH_ENDS(4);
  else if (bytes >= 2)
    COPY_BOTH_ENDS(2);
  else
    *target = *source;
#undef COPY_BOTH_ENDS
}

static void write_runs(void *context, const pc_rows *rows) {
  const writer *out = context;
  const int64_t size = out->size, scale = out->source_scale;
  const char *const elements = out->source, *const padding = (const char *)out->padding;
  const pc_rows alike = *rows;
  for (int64_t i = 0; i < alike.row_count; i++) {
    char *row = out->target + (alike.target + i * alike.target_step) * size;
    int64_t shift = alike.source + i * alike.source_step;
    for (const pc_span_run *run = alike.runs; run < alike.runs + alike.run_count; run++) {
      const char *source =
          run->is_padding ? padding : elements + (shift + run->from) * scale * size;
      int64_t bytes = run->length * size, step = run->step * scale;
      if (bytes <= SHORT_RUN_BYTES && (run->is_padding || step == 1))
        copy_short(row + run->at * size, source, (size_t)bytes);
      else
        pc_copy_run(row + run->at * size, 1, source, step, run->length, (size_t)size);
    }
  }
}

static void write_all(const pc_gather *gather, const pc_view *target, const pc_view *source,
                      uint64_t padding) {
  size_t size = pc_dtype_size(target->dtype);
  writer out = {target->data, source->data, (int64_t)size, pc_view_span(source) > 1, {0}};
  pc_copy_run(out.padding, 1, &padding, 0, SHORT_RUN_BYTES / (int64_t)size, size);
  pc_gather_runs(gather, write_runs, &out);
}

void pc_gather_data(const pc_gather *gather, const pc_tensor *target, const pc_tensor *source,
                    uint64_t padding) {
  write_all(gather, &target->view, &source->view, padding);
}

pc_status pc_gather_undefined(const pc_gather *gather, const pc_tensor *target,
                              const pc_tensor *source, bool padding_is_undefined, pc_diag *diag) {
  if (!padding_is_undefined && !pc_tensor_may_be_undefined(source))
    return PC_OK;
  PC_TRY(pc_tensor_track_undefined(target, diag));
  pc_view target_flags = pc_tensor_undefined_view(target),
          source_flags = pc_tensor_undefined_view(source);
  write_all(gather, &target_flags, &source_flags, padding_is_undefined);
  return PC_OK;
}
