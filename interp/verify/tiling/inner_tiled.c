// The verifier of inner_tiled, which also works out where each element lies in its matrix.
#include "interp/ir/tiling/inner_tiled.h"
#include "interp/verify/verifier.h"

#include <stdlib.h>

enum { M, N, K };
static const int matrix_dims[3][2] = {{M, K}, {K, N}, {M, N}};

typedef struct intrinsic {
  const char *text; // The whole attribute.
  const char *name; // Such as "MFMA_F32_16x16x4_F32", and the rest of the attribute.
  int sizes[3];
} intrinsic;

_Noreturn static void refuse_intrinsic(pc_verifier *verifier, const intrinsic *kind) {
  pc_reject(verifier, PC_UNSUPPORTED, "the kind %.100s is not supported", kind->text);
}

static const char *after_prefix(const char *text, const char *prefix) {
  return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// Whether an attribute's text has `key = true`.
static bool says_true(const char *text, const char *key) {
  const char *at = strstr(text, key);
  return at && after_prefix(at + strlen(key) + strspn(at + strlen(key), " ="), "true");
}

// Whether `text` starts with "_" and the type's name as a whole word.
static bool names_type(const char *text, const pc_value *value) {
  const char *name = pc_dtype_name(value->type->dtype);
  return *text == '_' && strcspn(text + 1, "_,> ") == strlen(name) &&
         strncasecmp(text + 1, name, strlen(name)) == 0;
}

// name = family "_" accumulator "_" m "x" n "x" k "_" left ("_" right)?
static intrinsic read_intrinsic(pc_verifier *verifier, pc_value *const *operands) {
  intrinsic kind = {.text = pc_require_attr(verifier, "kind", PC_ATTR_OPAQUE)->text};
  kind.name = after_prefix(kind.text, "#iree_gpu.mma_layout<");
  if (!kind.name)
    kind.name = after_prefix(kind.text, "#iree_gpu.virtual_mma_layout<");
  const char *cross = kind.name ? strchr(kind.name, 'x') : NULL;
  const char *shape = cross ? memrchr(kind.name, '_', (size_t)(cross - kind.name)) : NULL;
  const char *sum = shape ? memrchr(kind.name, '_', (size_t)(shape - kind.name)) : NULL;
  if (!sum)
    refuse_intrinsic(verifier, &kind);
  for (int d = M; d <= K; d++) {
    char *end;
    long size = strtol(shape + 1, &end, 10);
    if (size < 1 || size > 128 || *end != (d == K ? '_' : 'x'))
      refuse_intrinsic(verifier, &kind);
    kind.sizes[d] = (int)size;
    shape = end;
  }
  const char *right = shape + 1 + strcspn(shape + 1, "_,> ");
  PC_REQUIRE(verifier,
             names_type(shape, operands[0]) &&
                 names_type(*right == '_' ? right : shape, operands[1]) &&
                 names_type(sum, operands[2]),
             "the operands' element types are not those of %.100s", kind.text);
  return kind;
}

// A virtual instruction is several real ones along k, so it has the layout of one that long.
static const pc_matrix_layout *find_layout(pc_verifier *verifier, const intrinsic *kind,
                                           pc_dtype input) {
  static const struct {
    const char *prefix;
    pc_matrix_family family;
  } families[] = {{"MFMA_", PC_MFMA},
                  {"VMFMA_", PC_MFMA},
                  {"WMMAR3_", PC_WMMA_RDNA3},
                  {"WMMAR4_", PC_WMMA_RDNA4},
                  {"NV_MMA_SYNC_", PC_MMA_SYNC}};
  const pc_matrix_layout *layout = NULL;
  for (size_t i = 0; i < PC_COUNT_OF(families); i++)
    if (after_prefix(kind->name, families[i].prefix))
      layout = pc_find_matrix_layout(families[i].family, kind->sizes[M], kind->sizes[N],
                                     kind->sizes[K], input);
  if (!layout)
    refuse_intrinsic(verifier, kind);
  return layout;
}

// The op's loops, and m, n and k after them.
static void derive_product(pc_verifier *verifier, pc_inner_tiled *tiled) {
  static const pc_enum_case cases[] = {{"parallel", false}, {"reduction", true}, {NULL, 0}};
  pc_structured *product = &tiled->product;
  const pc_attr *iterators = pc_require_attr(verifier, "iterator_types", PC_ATTR_LIST);
  int loops = iterators->count;
  if (loops + 3 > PC_MAX_MAP_SIZE)
    pc_reject(verifier, PC_UNSUPPORTED, "past the limit of %d loops", PC_MAX_MAP_SIZE - 3);
  for (int loop = 0; loop < loops; loop++)
    product->is_reduction[loop] = pc_require_enum(
        verifier, iterators->items[loop], &(pc_enum){"#linalg.iterator_type", false, cases});
  product->loop_count = loops + 3;
  product->is_reduction[loops + K] = product->is_multiply_add = true;
  pc_read_indexing_maps(verifier, product);

  for (int i = 0; i < 3; i++) {
    const pc_map *map = product->maps[i];
    int dims[PC_MAX_MAP_SIZE], rank = tiled->tiles[i].outer_rank = map->result_count;
    bool is_projection = map->dim_count == loops && !map->symbol_count &&
                         rank <= product->operands[i]->type->rank && pc_map_as_dims(map, dims);
    for (int d = 0; is_projection && d < rank; d++)
      is_projection = dims[d] >= 0;
    PC_REQUIRE(verifier, is_projection,
               "indexing map %d must give its operand's outer dims as distinct loops", i);
    if (rank + 2 > PC_MAX_RANK)
      pc_reject(verifier, PC_UNSUPPORTED, "past the limit of %d outer dims", PC_MAX_RANK - 2);
    dims[rank] = loops + matrix_dims[i][0];
    dims[rank + 1] = loops + matrix_dims[i][1];
    product->maps[i] = pc_map_of_dims(verifier->arena, loops + 3, rank + 2, dims);
  }
}

// For each element of a tile whose dims are back in the instruction's order: where it is stored.
static uint16_t *undo_permutation(pc_verifier *verifier, int operand, const pc_type *type,
                                  const pc_tile *tile) {
  pc_view stored = {.rank = type->rank - tile->outer_rank};
  memcpy(stored.shape, type->shape + tile->outer_rank, (size_t)stored.rank * sizeof *type->shape);
  int64_t count = 0;
  if (pc_count_dynamic(stored.shape, stored.rank) ||
      !pc_checked_product(stored.shape, stored.rank, &count) || count != tile->size)
    pc_reject(verifier, PC_INVALID, "the tiles of operand %d are %s, but must have %d elements",
              operand, pc_format_list(stored.shape, stored.rank).text, tile->size);
  pc_view_set_dense_strides(&stored);

  const pc_attr *permutation = NULL;
  if (pc_op_attr(verifier->op, "permutations")) {
    const pc_attr *all = pc_require_attr(verifier, "permutations", PC_ATTR_LIST);
    permutation = all->count == 3 ? all->items[operand] : all;
    PC_REQUIRE(verifier,
               permutation->kind == PC_ATTR_INTS && permutation->count == stored.rank &&
                   pc_is_permutation(permutation->ints, stored.rank),
               "'permutations' must order the dims of each operand's tile");
  }
  int order[PC_MAX_RANK] = {0};
  for (int d = 0; d < stored.rank; d++)
    order[permutation ? permutation->ints[d] : d] = d;
  pc_view ordered = pc_view_permuted(&stored, order);
  uint16_t *offsets = PC_NEW(verifier->arena, uint16_t, tile->size), *next = offsets;
  PC_FOR_EACH_POSITION (position, &ordered)
    *next++ = (uint16_t)pc_view_offset(&ordered, position);
  return offsets;
}

static int matrix_index(const pc_inner_tiled *tiled, pc_matrix_operand operand, int lane,
                        int element) {
  if (!tiled->is_transposed)
    return pc_matrix_index(tiled->layout, operand, lane, element);
  const pc_tile *tile = &tiled->tiles[operand];
  int index = pc_matrix_index(
      tiled->layout, operand == PC_MATRIX_C ? operand : PC_MATRIX_B - operand, lane, element);
  return index % tile->rows * tile->columns + index / tile->rows;
}

// A lane has the elements that the vendor's instruction gives it, in row-major order.
static void place_elements(pc_verifier *verifier, pc_inner_tiled *tiled, int operand) {
  pc_tile *tile = &tiled->tiles[operand];
  tile->size = tiled->layout ? pc_matrix_fragment_size(tiled->layout, (pc_matrix_operand)operand)
                             : tile->rows * tile->columns;
  const uint16_t *offsets =
      undo_permutation(verifier, operand, tiled->product.operands[operand]->type, tile);
  uint16_t *indices = PC_NEW(verifier->arena, uint16_t, tiled->lane_count * tile->size);
  tile->indices = indices;
  if (!tiled->layout) {
    for (int i = 0; i < tile->size; i++)
      indices[offsets[i]] = (uint16_t)i;
    return;
  }
  uint16_t *fragment = PC_NEW(verifier->arena, uint16_t, tile->size);
  tile->fragment = fragment;
  for (int element = 0; element < tile->size; element++) {
    int earlier = 0, own = matrix_index(tiled, (pc_matrix_operand)operand, 0, element);
    for (int other = 0; other < tile->size; other++)
      earlier += matrix_index(tiled, (pc_matrix_operand)operand, 0, other) < own;
    fragment[element] = offsets[earlier];
    for (int lane = 0; lane < tiled->lane_count; lane++)
      indices[lane * tile->size + fragment[element]] =
          (uint16_t)matrix_index(tiled, (pc_matrix_operand)operand, lane, element);
  }
}

static void verify_outer_dims(pc_verifier *verifier, const pc_inner_tiled *tiled) {
  int64_t shapes[3][PC_MAX_RANK], counts[PC_MAX_MAP_SIZE];
  for (int i = 0; i < 3; i++)
    pc_shape_of_matrices(&tiled->tiles[i], tiled->product.operands[i]->type->shape, shapes[i]);
  pc_diag reason;
  PC_REQUIRE(verifier,
             pc_structured_trip_counts(&tiled->product,
                                       (const int64_t *[]){shapes[0], shapes[1], shapes[2]}, counts,
                                       &reason) == PC_OK,
             "%s", reason.message);
}

void pc_verify_inner_tiled(pc_verifier *verifier, pc_op *op) {
  if (op->operands[0].count != 2 || op->operands[1].count != 1)
    pc_reject(verifier, PC_UNSUPPORTED, "only two inputs and one output are supported");
  pc_require_same_types(verifier, "a result", &op->results, &op->operands[1]);
  pc_inner_tiled *tiled = PC_NEW(verifier->arena, pc_inner_tiled, 1);
  tiled->product = (pc_structured){
      .input_count = 2,
      .operand_count = 3,
      .operands = {op->operands[0].items[0], op->operands[0].items[1], pc_operand(op, 1)}};
  pc_value *const *operands = tiled->product.operands;
  for (int i = 0; i < 3; i++)
    PC_REQUIRE(verifier,
               operands[i]->type->kind == PC_TENSOR || operands[i]->type->kind == PC_VECTOR,
               "the operands must be tensors or vectors");
  intrinsic kind = read_intrinsic(verifier, operands);
  derive_product(verifier, tiled);

  tiled->lane_count = 1;
  if (says_true(pc_require_attr(verifier, "semantics", PC_ATTR_OPAQUE)->text, "distributed")) {
    tiled->layout = find_layout(verifier, &kind, operands[0]->type->dtype);
    tiled->lane_count = pc_matrix_lane_count(tiled->layout);
    tiled->is_transposed = says_true(kind.name, "col_major");
    // IREE gives RDNA3's 16-bit sums every other element of a fragment twice as long.
    if ((tiled->is_transposed && kind.sizes[M] != kind.sizes[N]) ||
        (tiled->layout->family == PC_WMMA_RDNA3 && pc_dtype_bits(operands[2]->type->dtype) == 16))
      refuse_intrinsic(verifier, &kind);
  }
  for (int i = 0; i < 3; i++) {
    tiled->tiles[i].rows = kind.sizes[matrix_dims[i][0]];
    tiled->tiles[i].columns = kind.sizes[matrix_dims[i][1]];
    place_elements(verifier, tiled, i);
  }
  verify_outer_dims(verifier, tiled);
  op->tiled = tiled;
}
