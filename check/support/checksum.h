// SHA-256, spelled as sha256sum prints it.
#ifndef PADCHECK_CHECK_SUPPORT_CHECKSUM_H
#define PADCHECK_CHECK_SUPPORT_CHECKSUM_H

#include "interp/base/diag.h"

typedef struct pc_checksum {
  char text[65];
} pc_checksum;

pc_checksum pc_checksum_of_text(const char *text);
pc_status pc_checksum_of_file(const char *path, pc_checksum *checksum, pc_diag *diag);

#endif
