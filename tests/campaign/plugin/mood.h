// For the plugins of these tests, which link nothing.
#ifndef PADCHECK_TESTS_CAMPAIGN_PLUGIN_MOOD_H
#define PADCHECK_TESTS_CAMPAIGN_PLUGIN_MOOD_H

#include "padcheck/types.h"

#include <stdlib.h>
#include <string.h>

// Whether $MOOD names this way to behave.
static inline bool is(const char *mood) {
  const char *moods = getenv("MOOD");
  return moods && strstr(moods, mood);
}

// The elements from the first to the last of a view that is not empty.
static inline int64_t span_of(const pc_view *view) {
  int64_t span = 1;
  for (int d = 0; d < view->rank; d++)
    span += (view->shape[d] - 1) * view->strides[d];
  return span;
}

#endif
