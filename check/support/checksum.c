#include "check/support/checksum.h"

#include "interp/base/file.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

static pc_checksum finish(struct sha256_ctx *hash) {
  uint8_t digest[SHA256_DIGEST_SIZE];
  pc_checksum checksum = {0};
  sha256_digest(hash, sizeof digest, digest);
  base16_encode_update(checksum.text, sizeof digest, digest);
  return checksum;
}

pc_checksum pc_checksum_of_text(const char *text) {
  struct sha256_ctx hash;
  sha256_init(&hash);
  sha256_update(&hash, strlen(text), (const uint8_t *)text);
  return finish(&hash);
}

pc_status pc_checksum_of_file(const char *path, pc_checksum *checksum, pc_diag *diag) {
  FILE *stream = fopen(path, "rbe");
  if (!stream)
    return pc_file_error(diag, "open", path);
  struct sha256_ctx hash;
  sha256_init(&hash);
  uint8_t block[1 << 15];
  for (size_t length; (length = fread(block, 1, sizeof block, stream));)
    sha256_update(&hash, length, block);
  pc_status status = ferror(stream) ? pc_file_error(diag, "read", path) : PC_OK;
  fclose(stream);
  *checksum = finish(&hash);
  return status;
}
