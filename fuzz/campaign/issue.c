// Whatever a user or a tool wrote goes into a code block, where Markdown leaves it alone.
#include "fuzz/campaign/issue.h"

#include "check/problem/program.h"
#include "check/support/paths.h"
#include "interp/base/file.h"
#include "interp/tensor/scalar.h"
#include "interp/tensor/tensor_text.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { MOST_INLINE_ELEMENTS = 512, VERSION_SECONDS = 20 };

typedef struct issue {
  const pc_finding *finding;
  const pc_trial *trial;
  const char *command; // Null for a backend, or for padcheck's own passes.
  FILE *stream;
  pc_status status;
  pc_diag *diag;
} issue;

// The fence is longer than any run of backticks in the text.
static void print_block(const char *lead, const char *language, const char *text, FILE *stream) {
  size_t fence = 3, length = strlen(text);
  for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
    fence = strspn(at, "`") >= fence ? strspn(at, "`") + 1 : fence;
  while (length && text[length - 1] == '\n')
    length--;
  fprintf(stream, "\n%s\n\n", lead);
  for (size_t i = 0; i < fence; i++)
    fputc('`', stream);
  fprintf(stream, "%s\n%.*s\n", language, (int)length, text);
  for (size_t i = 0; i < fence; i++)
    fputc('`', stream);
  fputc('\n', stream);
}

static void add_block(issue *report, const char *lead, const char *language,
                      void (*print)(const void *, FILE *), const void *context) {
  char *text;
  if (report->status != PC_OK ||
      (report->status = pc_capture(print, context, &text, report->diag)) != PC_OK)
    return;
  print_block(lead, language, text, report->stream);
  free(text);
}

// The command's first word if that is a compiler, or "". A script may take --version for a file.
static pc_path compiler_of(const char *command) {
  static const char *const names[] = {"*-opt", "*-opt-[0-9]*", "iree-compile"};
  pc_path word = pc_path_format("%.*s", (int)strcspn(command, " \t\n"), command);
  for (int i = 0; i < PC_COUNT_OF(names); i++)
    if (fnmatch(names[i], basename(word.text), 0) == 0 && !strpbrk(word.text, "=\"'`\\;&|<>()"))
      return word;
  return (pc_path){""};
}

static void print_versions(const void *context, FILE *stream) {
  const issue *report = context;
  pc_path compiler = compiler_of(report->command ? report->command : "");
  fputs("padcheck " PADCHECK_VERSION "\n", stream);
  if (!*compiler.text)
    return;
  pc_command_result result;
  pc_diag ignored;
  if (pc_run_command(&(pc_command){compiler.text, VERSION_SECONDS, NULL}, "", "--version", &result,
                     &ignored) == PC_OK)
    fprintf(stream, "%s: %.500s", compiler.text, result.output);
  pc_command_result_release(&result);
}

static void print_failure(const void *context, FILE *stream) {
  const pc_finding *finding = context;
  fprintf(stream, "%s\n", finding->detail);
  pc_print_explanation(finding->explanation, stream);
}

static void print_tensors(const char *stem, const pc_tensors *tensors, FILE *stream) {
  for (int i = 0; i < tensors->count; i++) {
    fprintf(stream, "%s%d = ", stem, i);
    if (pc_tensor_count(&tensors->items[i]) > MOST_INLINE_ELEMENTS)
      fprintf(stream, "%s, in %s%d.npy", pc_view_format_type(&tensors->items[i].view).text, stem,
              i);
    else
      pc_tensor_print(&tensors->items[i], stream);
    fputc('\n', stream);
  }
}

static void print_values(const void *context, FILE *stream) {
  const pc_trial *trial = context;
  print_tensors("input", &trial->generated.inputs, stream);
  print_tensors("expected", &trial->reference.outputs, stream);
}

static void print_subject(const void *context, FILE *stream) {
  const pc_finding *finding = context;
  if (finding->opt_command)
    fprintf(stream, "(%s) < case.mlir", finding->opt_command);
  else if (finding->compile_command)
    fprintf(stream, "%s case.mlir -o case.vmfb", finding->compile_command);
  else
    fputs(finding->exec_command ? finding->exec_command : finding->replay, stream);
}

static void print_runner_command(const void *context, FILE *stream) {
  const issue *report = context;
  // Distributions add the version to each tool's name, and may have a library only with its
  // version.
  pc_path compiler = compiler_of(report->command);
  const char *suffix = fnmatch("mlir-opt-[0-9][0-9]", basename(compiler.text), 0) == 0
                           ? strrchr(compiler.text, '-')
                           : "";
  fprintf(
      stream,
      "cat case.mlir run.mlir | (%s) |\n"
      "  mlir-opt%s --lower-vector-mask --one-shot-bufferize=bufferize-function-boundaries \\\n"
      "    --convert-linalg-to-loops --convert-vector-to-scf --expand-strided-metadata \\\n"
      "    --lower-affine --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm \\\n"
      "    --reconcile-unrealized-casts |\n"
      "  mlir-runner%s -e run --entry-point-result=void --shared-libs=\"$(ls \"$(dirname \\\n"
      "    \"$(realpath \"$(command -v mlir-runner%s)\")\")\"/../lib/libmlir_c_runner_utils.so* |\n"
      "    head -n 1)\"",
      report->command, suffix, suffix, suffix);
}

static void print_iree_command(const void *context, FILE *stream) {
  const pc_case *made = context;
  fputs("iree-run-module --module=case.vmfb --function=main", stream);
  for (int i = 0; i < made->inputs.count; i++) {
    const pc_tensor *input = &made->inputs.items[i];
    fputs(" \\\n  --input='", stream);
    if (made->function->body->arguments.items[i]->type->kind == PC_SCALAR)
      fputs(pc_scalar_format(input->view.dtype, pc_tensor_get(input, 0).bits).text, stream);
    else if (pc_tensor_count(input) > MOST_INLINE_ELEMENTS)
      fprintf(stream, "@input%d.npy", i);
    else
      pc_tensor_print(input, stream);
    fputc('\'', stream);
  }
}

static void add_commands(issue *report) {
  const pc_finding *finding = report->finding;
  const pc_trial *trial = report->trial;
  add_block(report,
            finding->exec_command ? "The command that compiles and runs it:" : "The command:", "sh",
            print_subject, finding);
  if (trial->subject_text && (finding->opt_command || finding->passes))
    print_block("What the program becomes:", "mlir", trial->subject_text, report->stream);
  if (finding->opt_command && pc_has_harness(trial)) {
    add_block(report, "To run that on the inputs, save this as `run.mlir`:", "mlir",
              pc_print_harness, trial);
    add_block(report, "This prints the first wrong element:", "sh", print_runner_command, report);
  }
  if ((finding->compile_command || finding->exec_command) && finding->failure == PC_WRONG_VALUE)
    add_block(report, "With IREE, this runs the compiled `case.vmfb`. For a GPU, add `--device`.",
              "sh", print_iree_command, &trial->generated);
}

static void print_problem(const void *context, FILE *stream) {
  const pc_finding *finding = context;
  fprintf(stream, "%s\n%s", finding->problem, finding->driver_line ? finding->driver_line : "");
}

// A kernel's author has no use for the MLIR of a problem. A compiler's has.
static void add_case(issue *report) {
  const pc_finding *finding = report->finding;
  const pc_function *function = report->trial->generated.function;
  bool is_problem = finding->problem && pc_find_problem(function, &(pc_problem){0});
  const char *title = is_problem ? finding->problem : finding->form;
  fprintf(report->stream, "# %.*s: %s\n", (int)strcspn(title, is_problem ? " " : ""), title,
          pc_failure_name(finding->failure));
  if (finding->problem && !finding->explanation)
    add_block(report, "The problem:", "text", print_problem, finding);
  char *program;
  if ((is_problem && !report->command) || report->status != PC_OK ||
      (report->status = pc_case_text(function, &program, report->diag)) != PC_OK)
    return;
  print_block("The program, `case.mlir`:", "mlir", program, report->stream);
  free(program);
}

static void print_issue(const void *context, FILE *stream) {
  issue *report = (issue *)context;
  const pc_finding *finding = report->finding;
  report->stream = stream;
  add_case(report);
  add_block(report, "What goes wrong:", "text", print_failure, finding);
  add_block(report, "Its inputs, and the right outputs:", "text", print_values, report->trial);
  add_commands(report);
  add_block(report, "Versions:", "text", print_versions, report);
}

pc_status pc_write_issue(const char *folder, const pc_finding *finding, const pc_trial *trial,
                         pc_diag *diag) {
  issue report = {finding, trial,
                  finding->opt_command       ? finding->opt_command
                  : finding->compile_command ? finding->compile_command
                                             : finding->exec_command,
                  .diag = diag};
  char *text;
  PC_TRY(pc_capture(print_issue, &report, &text, diag));
  pc_status status =
      report.status == PC_OK ? pc_write_text(folder, "issue.md", text, diag) : report.status;
  free(text);
  return status;
}
