#include "fuzz/families/moves.h"

pc_case_spec *pc_redraft(const pc_drafts *drafts) {
  pc_spec_copy(drafts->draft, drafts->best);
  return drafts->draft;
}

bool pc_try_draft(const pc_drafts *drafts) { return drafts->try_draft(drafts->context); }

void pc_try_each_dim(const pc_drafts *drafts, bool (*edit)(pc_case_spec *, int, int), int index) {
  for (int dim = PC_MAX_INDICES - 1; dim >= 0; dim--)
    if (edit(pc_redraft(drafts), index, dim))
      pc_try_draft(drafts);
}

bool pc_drop_dim(pc_case_spec *spec, int index, int dim) {
  pc_step *step = &spec->steps[index];
  if (dim >= step->shape.count)
    return false;
  pc_numbers_remove(&step->shape, dim);
  return !step->family || (step->family->drop_dim && step->family->drop_dim(spec, index, dim));
}

void pc_drop_dim_before(pc_case_spec *spec, int index, int dim) {
  for (; index != PC_NO_STEP && pc_has_free_shape(&spec->steps[index]);
       index = spec->steps[index].source)
    pc_drop_dim(spec, index, dim);
}

void pc_drop_dim_after(pc_case_spec *spec, int index, int dim) {
  pc_drop_dim(spec, index, dim);
  for (int user = index + 1; user < spec->count; user++)
    if (spec->steps[user].source == index && pc_has_free_shape(&spec->steps[user]))
      pc_drop_dim_after(spec, user, dim);
}

void pc_add_knobs(pc_knobs *all, const pc_numbers *list, int64_t target, pc_knob_role role,
                  const pc_numbers *dims) {
  for (int i = 0; i < list->count && all->count < PC_COUNT_OF(all->items); i++)
    if (list->at[i] != target && list->at[i] != PC_TO_THE_END)
      all->items[all->count++] = (pc_knob){(const char *)&list->at[i] - (const char *)all->base,
                                           target, role, dims ? dims->at[i] : i};
}

void pc_add_knob_lists(pc_knobs *all, int64_t target, pc_number_lists lists) {
  for (pc_numbers **list = lists.items; *list; list++)
    pc_add_knobs(all, *list, target, PC_KNOB_OTHER, NULL);
}
