// Subjects, beyond what the public header has.
#ifndef PADCHECK_CHECK_COMPARE_SUBJECT_H
#define PADCHECK_CHECK_COMPARE_SUBJECT_H

#include "padcheck/subject.h"

// "backend", "opt" or "exec", as the options and the JSON fields are called; or "callback".
const char *pc_subject_kind_name(pc_subject_kind kind);

void pc_response_release(pc_response *response);

#endif
