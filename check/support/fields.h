// A struct that is stored as a JSON object. One table names its fields, for reading and writing.
// What a reader does not understand stays in the object, and is written out again.
#ifndef PADCHECK_CHECK_SUPPORT_FIELDS_H
#define PADCHECK_CHECK_SUPPORT_FIELDS_H

#include "check/support/json.h"

#include <stddef.h>

// How one type of member is stored. `read` gives PC_INVALID for a value of another type.
typedef struct pc_codec {
  json_t *(*write)(const void *member);
  pc_status (*read)(json_t *value, void *member, pc_diag *diag);
} pc_codec;

// For int64_t, double, bool, const char * and a json_t * that is an object. The last two borrow.
extern const pc_codec pc_integer_codec, pc_real_codec, pc_flag_codec, pc_text_codec,
    pc_object_codec;

typedef enum pc_presence {
  PC_IF_SET,   // Written unless the member is as in the format's blank.
  PC_ALWAYS,   // Written, but a file may lack it.
  PC_REQUIRED, // A file without it is damaged.
} pc_presence;

typedef struct pc_field {
  const char *name;
  size_t offset, size;
  const pc_codec *codec;
  pc_presence presence;
} pc_field;

#define PC_FIELD(type, name, member, codec, presence)                                              \
  { name, offsetof(type, member), sizeof(__typeof__(((type *)0)->member)), &(codec), presence }

typedef struct pc_stored_format {
  const pc_field *fields;
  int count;
  const void *blank; // A struct in which nothing is set.
} pc_stored_format;

// Sets the members of `target` that `object` has.
pc_status pc_read_fields(const pc_stored_format *format, json_t *object, void *target,
                         pc_diag *diag);
// The fields in the table's order, then the others of `stored`, which may be null. Null if there is
// no memory.
json_t *pc_write_fields(const pc_stored_format *format, const void *source, json_t *stored);

#endif
