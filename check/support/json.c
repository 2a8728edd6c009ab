#include "check/support/json.h"

#include "interp/base/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 256 << 20 };

json_t *pc_json_text(const char *text) {
  json_t *string = text ? json_string(text) : json_null();
  char *plain = string || !text ? NULL : strdup(text);
  if (!plain)
    return string;
  for (char *c = plain; *c; c++)
    *c = (char)((unsigned char)*c < 0x80 ? *c : '?');
  string = json_string(plain);
  free(plain);
  return string;
}

void pc_json_append(json_t **list, json_t *value) {
  if (json_array_append_new(*list, value) != 0) {
    json_decref(*list);
    *list = NULL;
  }
}

json_t *pc_json_integers(const int64_t *values, int count) {
  json_t *list = json_array();
  for (int i = 0; i < count; i++)
    pc_json_append(&list, json_integer(values[i]));
  return list;
}

bool pc_json_is_text(const json_t *value, const char *text) {
  return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

const char *pc_json_get_text(const json_t *object, const char *name) {
  return json_string_value(json_object_get(object, name));
}

int64_t pc_json_get_integer(const json_t *object, const char *name) {
  return json_integer_value(json_object_get(object, name));
}

pc_status pc_json_load(const char *path, int newest_format, json_t **object, pc_diag *diag) {
  char *text;
  size_t length;
  *object = NULL;
  PC_TRY(pc_file_read(path, MAX_FILE_BYTES, &text, &length, diag));
  json_error_t error;
  json_t *loaded = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
  free(text);
  if (!loaded)
    return PC_FAIL(diag, PC_INVALID, "%s:%d:%d: %s", path, error.line, error.column, error.text);
  int64_t format = pc_json_get_integer(loaded, "format");
  if (format >= 1 && format <= newest_format) {
    *object = loaded;
    return PC_OK;
  }
  json_decref(loaded);
  if (format < 1)
    return PC_FAIL(diag, PC_INVALID, "%s has no \"format\" number", path);
  return PC_FAIL(diag, PC_UNSUPPORTED,
                 "%s has format %" PRId64 ", but this padcheck reads only up to %d", path, format,
                 newest_format);
}

pc_status pc_json_save(const char *path, const json_t *object, pc_diag *diag) {
  char *text = json_dumps(object, JSON_INDENT(2));
  if (!text)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = pc_file_write(path, (pc_span[]){{text, strlen(text)}, {"\n", 1}}, 2, diag);
  free(text);
  return status;
}
