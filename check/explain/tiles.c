// Which rows and columns of an implicit GEMM are wrong, and which tiles those are.
#include "check/explain/analysis.h"

#include <inttypes.h>

enum {
  SMALLEST_TILE = 4,
  SMALLEST_TILE_OF_ROWS = 16,
  SMALLEST_ODD_TILE = 24,
  MOST_TILES_LISTED = 6
};

pc_axis pc_axis_of_dim(pc_analysis *analysis, const pc_output *output, int dim) {
  const pc_node *node = output->shaping;
  const char *role = *node->letters.by_dim ? NULL : node->roles[dim];
  pc_axis axis = {role && !role[1] ? role : pc_say_dim(analysis, node->letters.by_dim, dim),
                  output->expected->view.shape[dim],
                  {0}};
  axis.weights[dim] = 1;
  return axis;
}

pc_axis pc_axis_of_gemm(const pc_node *node, int which) {
  const char *letters = node->gemm[which].letters;
  pc_axis axis = {.extent = 1};
  for (int i = (int)strlen(letters) - 1; i >= 0; i--) {
    ptrdiff_t d = strchr(node->letters.by_dim, letters[i]) - node->letters.by_dim;
    axis.weights[d] = axis.extent;
    axis.extent *= node->type.shape[d];
  }
  return axis;
}

void pc_move_along(const pc_view *type, const pc_axis *axis, int64_t index, int64_t *position) {
  for (int d = 0; d < type->rank; d++)
    if (axis->weights[d])
      position[d] = index / axis->weights[d] % type->shape[d];
}

// "N*H*W"
static const char *say_product(pc_analysis *analysis, const char *letters) {
  return letters[1] ? pc_say(analysis, "%c*%s", *letters, say_product(analysis, letters + 1))
                    : letters;
}

// The smallest tile, of a power of two, that holds the set; or the set's own range, if it leaves
// much of that out. Some right elements in a tile are usual: a ReLU hides errors.
static pc_stretch find_stretch(const pc_index_set *set) {
  int64_t tile = SMALLEST_TILE;
  while (set->first / tile != set->last / tile)
    tile *= 2;
  int64_t begin = set->first / tile * tile, length = pc_min(tile, set->extent - begin);
  bool has_gaps = set->count <= set->last - set->first;
  if (has_gaps ? 2 * set->count > length : 8 * set->count > 7 * length)
    return (pc_stretch){begin, begin + length};
  return has_gaps ? (pc_stretch){0} : (pc_stretch){set->first, set->last + 1};
}

pc_phrase pc_name_stretch(pc_analysis *analysis, pc_stretch at, int64_t extent) {
  int64_t length = at.end - at.begin, aligned = at.begin & -at.begin;
  bool is_tail = at.end == extent && aligned >= SMALLEST_TILE;
  int64_t tile = length < aligned ? aligned
                 : at.begin % 8 == 0 && at.begin >= SMALLEST_ODD_TILE && length < at.begin
                     ? at.begin
                     : 0;
  if (is_tail && tile)
    return (pc_phrase){"last_tile",
                       pc_say(analysis, ": the ragged tile after %s of %" PRId64,
                              pc_say_count(analysis, at.begin / tile, "whole tile"), tile),
                       tile};
  if (length % SMALLEST_TILE == 0 && at.begin % length == 0)
    return (pc_phrase){is_tail ? "last_tile" : "range",
                       pc_say(analysis, ": the %s tile of %" PRId64,
                              is_tail    ? "last"
                              : at.begin ? pc_say_ordinal(analysis, at.begin / length + 1)
                                         : "first",
                              length),
                       length};
  if (is_tail)
    return (pc_phrase){"range", pc_say(analysis, ": all but the first %" PRId64, at.begin),
                       aligned};
  return (pc_phrase){length == 1 ? "slice" : "range",
                     at.end == extent ? ", the last"
                     : at.begin == 0  ? ", the first"
                                      : "",
                     0};
}

const char *pc_say_stretch(pc_analysis *analysis, const char *one, const char *many,
                           pc_stretch at) {
  return at.end - at.begin == 1
             ? pc_say(analysis, "%s %" PRId64, one, at.begin)
             : pc_say(analysis, "%s %" PRId64 " to %" PRId64, many, at.begin, at.end - 1);
}

// The ways to describe a set follow. Each that can sets the text of `tiles`, and gives what the
// pattern adds to that.

static pc_phrase as_stretch(pc_analysis *analysis, const pc_gemm_axis *gemm,
                            const pc_index_set *set, pc_tiles *tiles) {
  pc_stretch at = find_stretch(set);
  if (at.end == 0 || at.end - at.begin == set->extent)
    return (pc_phrase){0};
  uint64_t *bits = pc_new_bits(&analysis->arena, set->extent);
  for (int64_t i = at.begin; i < at.end; i++)
    pc_set_bit(bits, i);
  tiles->bits = bits;
  tiles->text = pc_say_stretch(analysis, gemm->one, gemm->many, at);
  if (gemm->period < 2 || at.begin % gemm->period || at.end % gemm->period)
    return pc_name_stretch(analysis, at, set->extent);
  pc_stretch wholes = {at.begin / gemm->period, at.end / gemm->period};
  const char *many = pc_say(analysis, "%ss", gemm->whole);
  return (pc_phrase){
      "range", pc_say(analysis, ": %s", pc_say_stretch(analysis, gemm->whole, many, wholes)), 0};
}

// The same stretch in each group, or each image.
static pc_phrase as_repeated(pc_analysis *analysis, const pc_gemm_axis *gemm,
                             const pc_index_set *set, pc_tiles *tiles) {
  if (gemm->period < 2 || gemm->period == set->extent)
    return (pc_phrase){0};
  pc_stretch at = {set->first, set->first + set->count / (set->extent / gemm->period)};
  for (int64_t i = 0; i < set->extent; i++)
    if (pc_has_bit(set->bits, i) != (i % gemm->period >= at.begin && i % gemm->period < at.end))
      return (pc_phrase){0};
  tiles->text = pc_say(analysis, "%s of each %s",
                       pc_say_stretch(analysis, gemm->one, gemm->many, at), gemm->whole);
  return pc_name_stretch(analysis, at, gemm->period);
}

// Several whole tiles, with right ones between them.
static pc_phrase as_scattered(pc_analysis *analysis, const pc_gemm_axis *gemm,
                              const pc_index_set *set, pc_tiles *tiles) {
  int64_t edges = 0, numbers[MOST_TILES_LISTED];
  for (int64_t i = 1; i < set->extent; i++)
    edges |= pc_has_bit(set->bits, i) != pc_has_bit(set->bits, i - 1) ? i : 0;
  int64_t size = edges & -edges;
  if (size < SMALLEST_TILE)
    return (pc_phrase){0};
  int count = 0;
  for (int64_t i = 0; i < set->extent; i += size)
    if (pc_has_bit(set->bits, i) && count++ < MOST_TILES_LISTED)
      numbers[count - 1] = i / size;
  tiles->text = pc_say(analysis, "%d of the %" PRId64 " tiles of %" PRId64 " %s", count,
                       pc_ceil_div(set->extent, size), size, gemm->many);
  return (pc_phrase){"tiles",
                     pc_say(analysis, ": tiles %s%s",
                            pc_format_list(numbers, (int)pc_min(count, MOST_TILES_LISTED)).text,
                            count > MOST_TILES_LISTED ? " and more" : ""),
                     size};
}

// Gives the dims that are told by this.
static unsigned explain_axis(pc_analysis *analysis, pc_output *output, int which) {
  const pc_gemm_axis *gemm = &output->shaping->gemm[which];
  const char *product = say_product(analysis, gemm->letters);
  pc_tiles *tiles = &output->tiles[which];
  tiles->axis = pc_axis_of_gemm(output->shaping, which);
  tiles->axis.name = pc_say(analysis, "%s %s", gemm->many, product);
  const pc_axis *axis = &tiles->axis;
  tiles->bits = pc_project_wrong(analysis, output, axis->weights, axis->extent, NULL);
  pc_index_set set = pc_measure_bits(tiles->bits, axis->extent);
  if (set.count == set.extent)
    return 0;
  pc_phrase said = as_stretch(analysis, gemm, &set, tiles);
  said = said.id ? said : as_repeated(analysis, gemm, &set, tiles);
  said = said.id ? said : as_scattered(analysis, gemm, &set, tiles);
  unsigned dims = 0;
  int64_t box = 1;
  for (int d = 0; d < output->expected->view.rank; d++) {
    dims |= (unsigned)(axis->weights[d] != 0) << d;
    box *= axis->weights[d] ? output->wrong_indices[d].count : 1;
  }
  // A row or a corner of the image is better told dim by dim.
  bool is_one_dim = !gemm->letters[1], is_box = box == set.count;
  bool is_by_dims = !is_one_dim && is_box && said.size < SMALLEST_TILE_OF_ROWS;
  if (!said.id || is_by_dims || (!said.size && output->wrong_count == 1))
    return 0;
  tiles->size = said.size;
  const char *flattened = is_one_dim ? "" : pc_say(analysis, " (%s flattened)", product);
  said.text = pc_say(analysis, "in %s%s%s", tiles->text, flattened, said.text);
  json_t *pattern = pc_report_indices(analysis, output, &set, said);
  pc_report_set(analysis, pattern, "axis", json_string(gemm->many));
  if (is_one_dim)
    pc_report_set(analysis, pattern, "dim", json_integer(__builtin_ctz(dims)));
  return is_one_dim || !is_box ? dims : 0;
}

unsigned pc_explain_tiles(pc_analysis *analysis, pc_output *output) {
  unsigned told = 0;
  for (int i = PC_GEMM_COLUMNS; i >= PC_GEMM_ROWS; i--)
    if (output->shaping->gemm[i].one)
      told |= explain_axis(analysis, output, i);
  return told;
}
