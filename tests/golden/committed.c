// The set in golden/set. It is also the proof that a stored set of format 1 keeps opening, so it is
// not made again when the generator changes.
#include "golden/writer.h"
#include "tests/golden/sets.h"
#include "tests/support/programs.h"

SCRATCH_SUITE(committed);

Test(committed, passes_whole_on_interp_and_sim) {
  static const char *const backends[] = {"interp", "sim"};
  size_t count = json_array_size(json_object_get(manifest_of(COMMITTED_SET), "cases"));
  for (int i = 0; i < PC_COUNT_OF(backends); i++) {
    const json_t *report = shell_json(
        0, text_of("padcheck golden check '%s' --backend=%s --json", COMMITTED_SET, backends[i]));
    CHECK_EQUAL(json_integer_field(report, "passed"), count);
    CHECK_EQUAL(json_integer_field(report, "declined_ops"), 0);
  }
}

Test(committed, takes_under_2_mb_in_blocks_of_4_kib) {
  const char *printed =
      shell(0, "find '" COMMITTED_SET "' -printf '%y %s\\n' | "
               "awk '{ n += $1 == \"d\" ? 1 : int(($2 + 4095) / 4096) } END { print n * 4096 }'")
          .out;
  int64_t bytes = strtoll(printed, NULL, 10);
  CHECK_THAT(bytes > 4096 && bytes < 2000000, "it takes %" PRId64 " bytes", bytes);
}

// From the programs and inputs, not from what the manifest says of them.
static pc_classes classes_of_case(const json_t *entry) {
  const char *folder = text_of("%s/%s", COMMITTED_SET, json_text_field(entry, "name"));
  pc_program *program = parse_program(file_text(text_of("%s/case.mlir", folder)));
  pc_tensors inputs = load_inputs(folder, main_function(program));
  pc_classes classes;
  CHECK_OK(
      pc_classes_as_checked(&(pc_reference){.function = main_function(program), .inputs = &inputs},
                            (uint64_t)json_integer_field(entry, "placement"), &classes, &diag));
  pc_tensors_release(&inputs);
  pc_program_free(program);
  return classes;
}

#define FEATURE_BIT(id) PC_BIT((id)-PC_LAST_DTYPE)

// What brings out each kind of fault that docs/golden.md lists, in every op that can have it.
static const struct {
  const char *fault;
  uint64_t traits, features;
} triggers[] = {
    {"index and layout",
     PC_BIT(PC_SEVERAL_K_DIMS) | PC_BIT(PC_CYCLED_K) | PC_BIT(PC_CYCLED_OUTPUT) |
         PC_BIT(PC_EXPANDED_DIMS) | PC_BIT(PC_OBLONG_WINDOWS) | PC_BIT(PC_UNUSED_INPUT) |
         PC_BIT(PC_TILES) | PC_BIT(PC_SPATIAL_1D) | PC_BIT(PC_SPATIAL_2D) | PC_BIT(PC_SPATIAL_3D) |
         PC_BIT(PC_BATCHES) | PC_BIT(PC_GROUPS),
     0},
    {"false contiguity",
     PC_BIT(PC_RAGGED_ROWS) | PC_BIT(PC_WHOLE_ROWS) | PC_BIT(PC_STRIDED_VIEWS) |
         PC_BIT(PC_CHANNELS_FIRST) | PC_BIT(PC_CHANNELS_LAST),
     0},
    {"size arithmetic",
     PC_BIT(PC_STRIDES) | PC_BIT(PC_DILATIONS) | PC_BIT(PC_STRIDE_REMAINDERS) |
         PC_BIT(PC_FULL_WINDOWS) | PC_BIT(PC_UNEVEN_PADDING),
     0},
    {"degenerate shapes",
     PC_BIT(PC_EMPTY_SHAPES) | PC_BIT(PC_NO_BATCH_DIM) | PC_BIT(PC_WIDE_PADDING), 0},
    {"pad placement and fill",
     PC_BIT(PC_LOW_PADDING) | PC_BIT(PC_HIGH_PADDING) | PC_BIT(PC_NONZERO_PADDING) |
         PC_BIT(PC_LOW_OUTPUT_PADDING) | PC_BIT(PC_HIGH_OUTPUT_PADDING) | PC_BIT(PC_VOID_TILES),
     FEATURE_BIT(PC_SCALAR_ARGUMENTS)},
    {"masks",
     PC_BIT(PC_EMPTY_MASKS) | PC_BIT(PC_SCATTERED_MASKS) | PC_BIT(PC_TRANSPOSED_MASKS) |
         PC_BIT(PC_BROADCASTS),
     FEATURE_BIT(PC_REGION_MASKS) | FEATURE_BIT(PC_PASSTHRUS)},
    {"bounds",
     PC_BIT(PC_FLUSH_ENDS) | PC_BIT(PC_OVERRUNS) | PC_BIT(PC_MASKED_OVERRUNS) |
         PC_BIT(PC_STARTS_PAST_END),
     FEATURE_BIT(PC_DYNAMIC_SHAPES)},
    {"folding op pairs", 0, FEATURE_BIT(PC_OP_CHAINS) | FEATURE_BIT(PC_SHARED_VALUES)},
    {"alignment", PC_BIT(PC_UNALIGNED_VIEWS) | PC_BIT(PC_SPLIT_WORDS), 0},
    {"integer width", PC_BIT(PC_HUGE_INDICES), 0},
    {"launch limits", PC_BIT(PC_LONG_DIMS) | PC_BIT(PC_MANY_TAPS), 0},
};

Test(committed, reaches_every_op_type_and_kind_of_fault) {
  const json_t *manifest = manifest_of(COMMITTED_SET);
  pc_classes all = {0};
  for (size_t i = 0; case_at(manifest, i); i++) {
    pc_classes classes = classes_of_case(case_at(manifest, i));
    pc_unite_classes(&all, &classes);
  }
  test_subject = "";
  CHECK_EQUAL(pc_entries_reached(&all), PC_BIT(PC_ENTRY_solve) - 1);
  for (int edge = PC_FIRST_DTYPE; edge <= PC_LAST_DTYPE; edge++)
    CHECK(pc_has_edge(&all, PC_PROGRAM, edge));
  for (int i = 0; i < PC_COUNT_OF(triggers); i++) {
    for (int index = 0; index < PC_CLASS_LIMIT; index++) {
      int edge = pc_class_edge(index);
      if (!pc_is_listed_class(index) || !pc_class_applies(index, ~0U))
        continue;
      bool is_needed = edge > PC_LAST_DTYPE ? triggers[i].features & FEATURE_BIT(edge)
                                            : triggers[i].traits & pc_trait_bit(edge);
      CHECK_THAT(!is_needed || pc_has_class(&all, index), "%s needs '%s'", triggers[i].fault,
                 pc_name_class(index).text);
    }
  }
}
