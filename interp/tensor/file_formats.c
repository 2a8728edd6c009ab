#include "interp/tensor/file_formats.h"

#include "interp/base/checked.h"

#include <string.h>

#define MAGIC(bytes) .magic = {(bytes), sizeof(bytes) - 1}
#define RESAVE "; save each array with numpy.save"
#define UNPACK "; unpack it first"

static const struct {
  const char *what, *extensions[4];
  pc_span magic;
} formats[] = {
    {"a zip archive, as from numpy.savez or torch.save; name it .npz if it is the first, and else "
     "save each array with numpy.save",
     MAGIC("PK\3\4")},
    {"an archive of arrays, which only the command line and pc_tensor_load() read",
     .extensions = {".npz", ".safetensors"}},
    {"an archive from torch.save" RESAVE, .extensions = {".pt", ".pth", ".ckpt"}},
    {"a Python pickle" RESAVE, {".pkl", ".pickle"}, MAGIC("\x80\2")},
    {"a Python pickle" RESAVE, MAGIC("\x80\3")},
    {"a Python pickle" RESAVE, MAGIC("\x80\4")},
    {"a Python pickle" RESAVE, MAGIC("\x80\5")},
    {"an HDF5 file" RESAVE, {".h5", ".hdf5"}, MAGIC("\x89HDF")},
    {"a MATLAB file" RESAVE, {".mat"}, MAGIC("MATLAB")},
    {"a GGUF file" RESAVE, {".gguf"}, MAGIC("GGUF")},
    {"an IREE parameter archive" RESAVE, {".irpa"}, MAGIC("IRPA")},
    {"a Parquet file" RESAVE, {".parquet"}, MAGIC("PAR1")},
    {"an Arrow file" RESAVE, {".arrow", ".feather"}, MAGIC("ARROW1")},
    {"a protocol buffer, as from ONNX or TensorFlow" RESAVE, .extensions = {".onnx", ".pb"}},
    {"text; give numbers inline, as in 2xf32='1 2'", .extensions = {".csv", ".tsv", ".json"}},
    {"a PNG image" RESAVE, {".png"}, MAGIC("\x89PNG")},
    {"a JPEG image" RESAVE, {".jpg", ".jpeg"}, MAGIC("\xFF\xD8\xFF")},
    {"compressed with gzip" UNPACK, {".gz", ".tgz"}, MAGIC("\x1F\x8B\x08")},
    {"compressed with zstd" UNPACK, {".zst"}, MAGIC("\x28\xB5\x2F\xFD")},
    {"compressed with xz" UNPACK, {".xz"}, MAGIC("\3757zXZ")},
    {"compressed with bzip2" UNPACK, {".bz2"}, MAGIC("BZh")},
    {"a tar or zip archive" UNPACK, .extensions = {".tar", ".zip"}},
    {"a Git LFS pointer; run git lfs pull", MAGIC("version ")},
};

const char *pc_format_by_extension(const char *path) {
  const char *extension = strrchr(path, '.');
  for (int i = 0; extension && i < PC_COUNT_OF(formats); i++)
    for (const char *const *known = formats[i].extensions; *known; known++)
      if (strcasecmp(extension, *known) == 0)
        return formats[i].what;
  return NULL;
}

const char *pc_format_by_magic(pc_span start) {
  for (int i = 0; i < PC_COUNT_OF(formats); i++) {
    pc_span magic = formats[i].magic;
    if (magic.length && magic.length <= start.length &&
        memcmp(magic.start, start.start, magic.length) == 0)
      return formats[i].what;
  }
  return NULL;
}
