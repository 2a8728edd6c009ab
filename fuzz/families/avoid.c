#include "fuzz/families/avoid.h"

#include "fuzz/families/coverage.h"
#include "interp/tensor/scalar.h"

#include <stdio.h>

enum { NARROW_ELEMENTS = PC_EDGE_COUNT - 1 };

// But for the first, a rewrite, which is no part of a case.
static bool is_need(int id) {
  int edge = pc_class_edge(id);
  return pc_class_scope(id) == PC_PROGRAM ? edge > PC_FIRST_NEED && edge < PC_EDGE_COUNT
                                          : edge == PC_ANY_OP;
}

pc_status pc_add_avoided(const char *name, pc_classes *avoided, pc_diag *diag) {
  char needs[840] = "";
  for (int id = 0; id < PC_CLASS_LIMIT; id++) {
    if (!is_need(id) && !(pc_is_listed_class(id) && pc_class_applies(id, ~0U)))
      continue;
    if (strcmp(pc_name_class(id).text, name) == 0) {
      pc_add_class(avoided, id);
      return PC_OK;
    }
    size_t used = strlen(needs);
    if (is_need(id))
      snprintf(needs + used, sizeof needs - used, "%s, ", pc_name_class(id).text);
  }
  return PC_FAIL(diag, PC_INVALID,
                 "--avoid does not know '%.80s'. It takes one of: %sor a name under \"classes\" in "
                 "`fuzz --json`, such as 'type: bf16'",
                 name, needs);
}

// Coverage counts a class only where it can change the result. A broken feature may do harm
// wherever it is, so this errs the other way.
static void widen(const pc_case *made, pc_classes *classes) {
  pc_add_data_features(made->function, &made->inputs, classes);
  pc_add_edge_if(classes, PC_PROGRAM, PC_STRIDED_VIEWS, made->placement);
  pc_add_edge_if(classes, PC_PROGRAM, PC_UNALIGNED_VIEWS, made->placement);
  for (int i = 0; i < made->inputs.count; i++)
    pc_add_edge_if(classes, PC_PROGRAM, PC_FIRST_DTYPE + (int)made->inputs.items[i].view.dtype,
                   made->inputs.items[i].view.rank > 0);
  for (int i = 0; i < pc_function_output_count(made->function); i++)
    pc_add_edge_if(classes, PC_PROGRAM,
                   PC_FIRST_DTYPE + (int)pc_function_output_type(made->function, i)->dtype, true);
  for (int entry = 0; entry < PC_ENTRY_COUNT; entry++) {
    for (int trait = 0; trait < PC_TRAIT_COUNT && pc_has_edge(classes, entry, PC_ANY_OP); trait++)
      pc_add_edge_if(classes, entry, trait, pc_has_edge(classes, PC_PROGRAM, trait));
    for (int size = 0; size < 2; size++)
      pc_add_edge_if(classes, PC_PROGRAM, NARROW_ELEMENTS,
                     pc_has_edge(classes, entry, PC_FIRST_ELEMENT_SIZE + size));
  }
}

pc_status pc_has_avoided(const pc_case *made, const pc_classes *avoided, bool *has_one,
                         pc_diag *diag) {
  *has_one = false;
  if (!avoided || pc_next_class(avoided, 0) == PC_CLASS_LIMIT)
    return PC_OK;
  pc_classes classes;
  PC_TRY(pc_classes_of(made->function, &made->inputs, &classes, diag));
  pc_classes needs = pc_needs_of(&classes, false);
  widen(made, &classes);
  pc_classes more_needs = pc_needs_of(&classes, false);
  pc_unite_classes(&classes, &more_needs);
  pc_unite_classes(&classes, &needs);
  pc_intersect_classes(&classes, avoided);
  *has_one = pc_next_class(&classes, 0) < PC_CLASS_LIMIT;
  return PC_OK;
}
