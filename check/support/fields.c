#include "check/support/fields.h"

#include <string.h>

#define CODEC(name, type, is_right, to_json, from_json)                                            \
  static json_t *write_##name(const void *member) { return to_json(*(type const *)member); }       \
  static pc_status read_##name(json_t *value, void *member, pc_diag *diag) {                       \
    if (!is_right(value))                                                                          \
      return PC_FAIL(diag, PC_INVALID, "it has the wrong type");                                   \
    *(type *)member = from_json(value);                                                            \
    return PC_OK;                                                                                  \
  }                                                                                                \
  const pc_codec pc_##name##_codec = {write_##name, read_##name}

// NOLINTBEGIN(bugprone-macro-parentheses)
CODEC(integer, int64_t, json_is_integer, json_integer, json_integer_value);
CODEC(real, double, json_is_number, json_real, json_number_value);
CODEC(flag, bool, json_is_boolean, json_boolean, json_is_true);
CODEC(text, const char *, json_is_string, pc_json_text, json_string_value);
CODEC(object, json_t *, json_is_object, json_incref, );
// NOLINTEND(bugprone-macro-parentheses)

pc_status pc_read_fields(const pc_stored_format *format, json_t *object, void *target,
                         pc_diag *diag) {
  if (!json_is_object(object))
    return PC_FAIL(diag, PC_INVALID, "it is not an object");
  for (const pc_field *field = format->fields; field < format->fields + format->count; field++) {
    json_t *value = json_object_get(object, field->name);
    pc_status status = value ? field->codec->read(value, (char *)target + field->offset, diag)
                             : PC_FAIL(diag, PC_INVALID, "it is missing");
    if (status != PC_OK && (status != PC_INVALID || field->presence == PC_REQUIRED)) {
      pc_diag_prefix(diag, "\"%s\"", field->name);
      return status;
    }
  }
  return PC_OK;
}

json_t *pc_write_fields(const pc_stored_format *format, const void *source, json_t *stored) {
  json_t *object = json_object();
  bool failed = false;
  for (const pc_field *field = format->fields; field < format->fields + format->count; field++) {
    const char *member = (const char *)source + field->offset;
    if (field->presence != PC_IF_SET ||
        memcmp(member, (const char *)format->blank + field->offset, field->size) != 0)
      failed |= json_object_set_new(object, field->name, field->codec->write(member)) != 0;
  }
  if (!failed && (!stored || json_object_update_missing(object, stored) == 0))
    return object;
  json_decref(object);
  return NULL;
}
