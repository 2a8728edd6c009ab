// Small additions to jansson. Beware of json_pack()'s "o", which leaks if memory runs out.
#ifndef PADCHECK_CHECK_SUPPORT_JSON_H
#define PADCHECK_CHECK_SUPPORT_JSON_H

#include "interp/base/diag.h"

#include <jansson.h>

// Bytes that are not UTF-8 become '?'. Null text is JSON's null.
json_t *pc_json_text(const char *text);
json_t *pc_json_integers(const int64_t *values, int count);
// Takes `value`. If that is null or there is no memory, the list is freed and becomes null.
void pc_json_append(json_t **list, json_t *value);

bool pc_json_is_text(const json_t *value, const char *text);
// Null, or 0, if the object has no such field.
const char *pc_json_get_text(const json_t *object, const char *name);
int64_t pc_json_get_integer(const json_t *object, const char *name);

// The file must hold an object whose "format" is from 1 to `newest_format`.
pc_status pc_json_load(const char *path, int newest_format, json_t **object, pc_diag *diag);
// Whole or not at all.
pc_status pc_json_save(const char *path, const json_t *object, pc_diag *diag);

#endif
