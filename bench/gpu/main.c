// Prints the GPU kernels' times, or with no GPU their counts, as a Markdown table. Exits 1 if a
// result is wrong, 2 on an error.
#include "bench/gpu/count.h"
#include "bench/gpu/measure.h"
#include "interp/base/diag.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: padcheck_gpu_bench [--backend=NAME] [--only=TEXT] [--save=FOLDER] [--which] [--count]\n"
    "  NAME     cuda or hip; with +experimental after it, times those kernels against the default\n"
    "  --count  count memory requests on a simulated sm_90, which needs no GPU\n"
    "  --only   run the cases whose name has TEXT\n"
    "  --save   leave each case's data and time in FOLDER, for peers.py\n"
    "  --which  print the backend that has a GPU, and stop\n";

typedef struct options {
  const char *backend, *only, *save;
  bool which, count;
} options;

typedef struct row {
  char name[96];
  const bench_case *item;
  bench_sample sample;
  pc_status status;
  pc_diag diag;
} row;

static pc_status save_file(const char *folder, size_t number, const char *suffix, const void *data,
                           size_t size, pc_diag *diag) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%02zu.%s", folder, number, suffix);
  FILE *file = fopen(path, "wb");
  bool is_written = file && (size == 0 || fwrite(data, size, 1, file) == 1);
  if ((file && fclose(file) != 0) || !is_written)
    return PC_FAIL(diag, PC_SYSTEM, "cannot write %s: %s", path, strerror(errno));
  return PC_OK;
}

static pc_status save_row(const char *folder, size_t number, const row *line, double seconds,
                          pc_diag *diag) {
  const bench_case *item = line->item;
  const bench_sample *sample = &line->sample;
  char text[512];
  snprintf(text, sizeof text,
           "{\"name\": \"%s\", \"op\": \"%s\", \"layout\": \"%s\", \"dtype\": \"%s\", "
           "\"batch\": %" PRId64 ", \"channels\": %" PRId64 ", \"size\": %" PRId64
           ", \"pad\": %" PRId64 ", \"window\": %" PRId64 ", \"stride\": %" PRId64
           ", \"m_multiple\": %" PRId64 ", \"rounds\": %s, \"seconds\": %g}\n",
           line->name, bench_op_names[item->op], bench_layout_names[item->layout],
           bench_dtype_name(item->dtype), item->batch, item->channels, item->size, item->pad,
           item->window, item->stride, item->m_multiple, item->rounds ? "true" : "false", seconds);
  PC_TRY(save_file(folder, number, "json", text, strlen(text), diag));
  PC_TRY(save_file(folder, number, "source", sample->tensors[GPU_SOURCE], sample->sizes[GPU_SOURCE],
                   diag));
  PC_TRY(save_file(folder, number, "extra", sample->tensors[GPU_EXTRA], sample->sizes[GPU_EXTRA],
                   diag));
  return save_file(folder, number, "result", sample->result, sample->sizes[GPU_TARGET], diag);
}

static void print_row(const char *name, const bench_result *result, double copy_bandwidth) {
  double bandwidth = result->bytes / result->seconds;
  printf("| %s | %.0f | ", name, result->seconds * 1e6);
  if (result->operations > 0)
    printf("%.0f Top/s |", result->operations / result->seconds / 1e12);
  else
    printf("%.0f%% of copy |", 100 * bandwidth / copy_bandwidth);
  if (result->baseline)
    printf(" %.2fx %s: %.0f us |\n", result->baseline_seconds / result->own_seconds,
           result->baseline, result->baseline_seconds * 1e6);
  else
    printf(" |\n");
}

static pc_status measure_rows(bench_rig *rig, const options *chosen, const row *rows, size_t count,
                              pc_diag *diag) {
  double copy_bandwidth;
  PC_TRY(bench_copy_bandwidth(rig, &copy_bandwidth, diag));
  printf("%s: a device copy reads and writes %.0f GB/s\n\n"
         "| case | us | rate | against the baseline |\n| --- | --- | --- | --- |\n",
         rig->card.name, copy_bandwidth / 1e9);
  for (size_t i = 0; i < count; i++) {
    bench_result result;
    pc_status status = rows[i].status;
    if (status == PC_OK)
      status = bench_measure(rig, rows[i].item, &rows[i].sample, &result, diag);
    else
      *diag = rows[i].diag;
    if (status != PC_OK) {
      pc_diag_prefix(diag, "%s", rows[i].name);
      return status;
    }
    print_row(rows[i].name, &result, copy_bandwidth);
    if (chosen->save)
      PC_TRY(save_row(chosen->save, i, &rows[i], result.seconds, diag));
  }
  return PC_OK;
}

static pc_status run_cases(bench_rig *rig, const options *chosen, pc_diag *diag) {
  row *rows = calloc(bench_case_count, sizeof *rows);
  if (!rows)
    return PC_OUT_OF_MEMORY(diag);
  size_t count = 0;
  for (size_t i = 0; i < bench_case_count; i++) {
    rows[count].item = &bench_cases[i];
    bench_name_case(&bench_cases[i], rows[count].name, sizeof rows[count].name);
    bool suits = rig->target.is_experimental ? bench_is_experiment(&bench_cases[i], rig->target)
                                             : !bench_cases[i].rounds;
    count += suits && strstr(rows[count].name, chosen->only) != NULL;
  }
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
  for (size_t i = 0; i < count; i++)
    rows[i].status = bench_make_sample(rows[i].item, &rows[i].sample, &rows[i].diag);
  pc_status status = PC_INVALID;
  if (count == 0)
    pc_diag_set(diag, "no case has '%s' in its name", chosen->only);
  else
    status = measure_rows(rig, chosen, rows, count, diag);
  for (size_t i = 0; i < count; i++)
    bench_free_sample(&rows[i].sample);
  free(rows);
  return status;
}

static pc_status run(const options *chosen, pc_diag *diag) {
  if (chosen->count)
    return bench_print_counts(chosen->only, diag);
  pc_backend backend;
  PC_TRY(pc_backend_open(chosen->backend, &backend, diag));
  char name[64];
  snprintf(name, sizeof name, "%s", backend.name);
  pc_backend_close(&backend);
  if (strncmp(name, "sim", strlen("sim")) == 0)
    return PC_FAIL(diag, PC_SYSTEM, "this needs a GPU, and neither cuda nor hip has one");
  if (chosen->which) {
    puts(name);
    return PC_OK;
  }
  bench_rig rig;
  pc_status status = bench_open_rig(name, &rig, diag);
  if (status == PC_OK)
    status = run_cases(&rig, chosen, diag);
  bench_close_rig(&rig);
  return status;
}

int main(int argc, char **argv) {
  static const struct option known[] = {
      {"backend", required_argument, NULL, 'b'}, {"only", required_argument, NULL, 'o'},
      {"save", required_argument, NULL, 's'},    {"which", no_argument, NULL, 'w'},
      {"count", no_argument, NULL, 'c'},         {0}};
  options chosen = {.only = ""};
  int letter;
  while ((letter = getopt_long(argc, argv, "", known, NULL)) != -1 && letter != '?') {
    if (letter == 'w' || letter == 'c')
      *(letter == 'w' ? &chosen.which : &chosen.count) = true;
    else
      *(letter == 'b' ? &chosen.backend : letter == 'o' ? &chosen.only : &chosen.save) = optarg;
  }
  if (letter == '?' || optind != argc) {
    fputs(usage, stderr);
    return 2;
  }
  pc_diag diag;
  pc_status status = run(&chosen, &diag);
  if (status != PC_OK)
    fprintf(stderr, "padcheck_gpu_bench: %s\n", diag.message);
  return status == PC_OK ? 0 : status == PC_WRONG ? 1 : 2;
}
