#include "fuzz/families/conv/explain_names.h"

#include "check/problem/parameters.h"

static int count_axes(const pc_conv_form *form, pc_conv_role role) {
  int count = 0;
  for (int i = 0; i < form->axis_count; i++)
    count += form->axes[i].role == role;
  return count;
}

// The letter of each dim of an operand. False if the axes cannot all have one of their own.
static bool letter_dims(const pc_conv_form *form, int operand, char *letters) {
  int spatial_dims = count_axes(form, PC_ROLE_SPATIAL);
  if (spatial_dims == 0 || spatial_dims > PC_MAX_SPATIAL)
    return false;
  const char *spatial = pc_logical_letters(spatial_dims) + 2;
  for (const pc_conv_axis *axis = form->axes; axis < form->axes + form->axis_count; axis++) {
    if (axis->role != PC_ROLE_SPATIAL && count_axes(form, axis->role) > 1)
      return false;
    char letter = *(axis->role == PC_ROLE_SPATIAL ? spatial++ : &"NGKC"[axis->role]);
    if (axis->dims[operand] >= 0)
      letters[axis->dims[operand]] = letter;
  }
  return true;
}

// Those of `order` that `letters` has.
static void pick_letters(const char *letters, const char *order, char *picked) {
  for (; *order; order++)
    if (strchr(letters, *order))
      *picked++ = *order;
}

static bool name_operand(const pc_conv_form *form, int operand, pc_letters *letters) {
  pc_letters named = {0};
  if (!letter_dims(form, operand, named.by_dim))
    return false;
  pick_letters(named.by_dim, "NGKCDHW", named.logical);
  *letters = named;
  return true;
}

static int64_t extent_of(const pc_node *node, const char *letters) {
  int64_t extent = 1;
  for (int d = 0; d < node->type.rank; d++)
    extent *= strchr(letters, node->letters.by_dim[d]) ? node->type.shape[d] : 1;
  return extent;
}

void pc_name_conv_dims(const pc_conv_form *form, pc_node *node) {
  pc_letters image;
  if (!name_operand(form, PC_CONV_IMAGE, &image) ||
      !name_operand(form, PC_CONV_OUTPUT, &node->letters))
    return;
  memcpy(node->source_letters, image.by_dim, sizeof image.by_dim);
  if (node->source->class->only_pads)
    memcpy(((pc_node *)node->source)->source_letters, image.by_dim, sizeof image.by_dim);
  pc_gemm_axis rows = {"position", "positions", "", extent_of(node, "DHW"), "image"},
               columns = {"filter", "filters", "", extent_of(node, "K"), "group"};
  pick_letters(node->letters.by_dim, "NDHW", rows.letters);
  pick_letters(node->letters.by_dim, "GK", columns.letters);
  node->gemm[PC_GEMM_ROWS] = rows;
  node->gemm[PC_GEMM_COLUMNS] = *columns.letters ? columns : (pc_gemm_axis){0};
}

// A problem has no dim for groups: they lie just outside the dim `grouped`. The operand's dims
// `first` and `second` are a layout's N and C. False if the groups lie elsewhere.
static bool put_layout(const pc_conv_form *form, int operand, char first, char second, char grouped,
                       int64_t groups, char *layout) {
  char letters[PC_MAX_RANK + 3] = "";
  letter_dims(form, operand, letters);
  char *group = strchr(letters, 'G');
  if (group && !strchr(letters, grouped))
    *group = grouped;
  else if (group && group[1] != grouped && groups > 1)
    return false;
  memset(layout, 0, sizeof(((pc_problem *)0)->layout));
  // A dim that the op lacks has one index, and may lie anywhere.
  if (!strchr(letters, first))
    *layout++ = 'N';
  for (const char *letter = letters; *letter; letter++)
    if (*letter != 'G')
      *layout++ = (char)(*letter == first ? 'N' : *letter == second ? 'C' : *letter);
  if (!strchr(letters, second))
    *layout = 'C';
  return true;
}

// False if the output leaves out windows that the image has room for, or the pad is no problem's.
static bool put_axes(const pc_conv_form *form, const pc_node *node, const pc_node *filter,
                     pc_problem *problem) {
  const pc_node *padded = node->source, *image = padded->class->only_pads ? padded->source : padded;
  int next = 0;
  for (const pc_conv_axis *axis = form->axes; axis < form->axes + form->axis_count; axis++) {
    int dim = axis->dims[PC_CONV_IMAGE];
    int64_t low = dim >= 0 && padded != image ? padded->low[dim] : 0,
            high = dim >= 0 && padded != image ? padded->high[dim] : 0;
    if (axis->role != PC_ROLE_SPATIAL) {
      if (low || high)
        return false;
      continue;
    }
    problem->size[next] = image->type.shape[dim];
    problem->window[next] = filter->type.shape[axis->dims[PC_CONV_FILTER]];
    problem->stride[next] = axis->stride;
    problem->dilation[next] = axis->dilation;
    problem->padding[next] = low;
    problem->padding_high[next] = high;
    __int128 reach = (__int128)node->type.shape[axis->dims[PC_CONV_OUTPUT]] * axis->stride +
                     (__int128)(problem->window[next++] - 1) * axis->dilation;
    if (reach < padded->type.shape[dim])
      return false;
  }
  return image->input >= 0 &&
         (!padded->has_padding || pc_node_pads_with(padded, padded->type.dtype, 0));
}

bool pc_put_conv_as_problem(const pc_conv_form *form, const pc_node *node, const pc_node *filter,
                            pc_problem *problem) {
  if (!*node->letters.by_dim || filter->input < 0 || filter->type.dtype != node->source->type.dtype)
    return false;
  for (int i = 0; i < 2; i++) {
    const pc_op *cast = node->op->structured->casts[i];
    if (cast && cast->kind != PC_OP_EXTF && cast->kind != PC_OP_EXTSI)
      return false;
  }
  *problem = pc_plainest_problem(PC_CONV, count_axes(form, PC_ROLE_SPATIAL));
  const char *channel = strchr(node->source_letters, 'C');
  problem->dtype = filter->type.dtype;
  problem->batch = extent_of(node, "N");
  problem->groups = extent_of(node, "G");
  problem->out_channels = extent_of(node, "GK");
  problem->in_channels =
      problem->groups * (channel ? node->source->type.shape[channel - node->source_letters] : 1);
  return put_axes(form, node, filter, problem) &&
         put_layout(form, PC_CONV_IMAGE, 'N', 'C', 'C', problem->groups, problem->layout) &&
         put_layout(form, PC_CONV_FILTER, 'K', 'C', 'K', problem->groups, problem->filter_layout) &&
         put_layout(form, PC_CONV_OUTPUT, 'N', 'K', 'K', problem->groups, problem->output_layout);
}
