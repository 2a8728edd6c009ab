#include "tests/golden/sets.h"

#include "golden/manifest.h"

const char *pad_function(const char *name, const char *type) {
  return text_of("func.func @%s(%%x: tensor<3x%s>) -> tensor<4x%s> {\n"
                 "  %%c = arith.constant 7.0 : %s\n"
                 "  %%p = tensor.pad %%x low[1] high[0] {\n"
                 "  ^bb0(%%i: index):\n    tensor.yield %%c : %s\n"
                 "  } : tensor<3x%s> to tensor<4x%s>\n  return %%p : tensor<4x%s>\n}\n",
                 name, type, type, type, type, type, type, type);
}

void make_small_set(void) {
  write_file("a.mlir", pad_function("main", "f32"));
  write_file("b.mlir", pad_function("main", "bf16"));
  write_file("c.mlir", pad_function("main", "f16"));
  write_file("subject", "#!/bin/sh\ncd \"$1\"\neval \"$BEFORE\"\n"
                        "padcheck run case.mlir $(for f in input*.npy; do echo --input=@$f; done) "
                        "--output=@actual0.npy\neval \"$AFTER\"\n");
  shell(0, "chmod +x subject && padcheck golden make set a.mlir b.mlir c.mlir --cases=1");
}

json_t *manifest_of(const char *set) {
  // Reachable from here, so no leak.
  static json_t *all;
  json_t *manifest;
  CHECK_OK(pc_manifest_open(set, &manifest, &diag));
  all = all ? all : json_array();
  json_array_append_new(all, manifest);
  return manifest;
}

json_t *case_at(const json_t *manifest, size_t index) {
  return json_array_get(json_object_get(manifest, "cases"), index);
}

const char *case_names(const char *set) {
  const json_t *manifest = manifest_of(set);
  const char *names = "";
  for (size_t i = 0; case_at(manifest, i); i++)
    names = text_of("%s%s%s", names, i ? " " : "", json_text_field(case_at(manifest, i), "name"));
  return names;
}

void reseal(const char *set, size_t index, const char *file) {
  json_t *manifest = manifest_of(set), *entry = case_at(manifest, index);
  CHECK_OK(pc_list_file(text_of("%s/%s", set, json_text_field(entry, "name")), file,
                        json_object_get(entry, "files"), &diag));
  CHECK_OK(pc_json_save(text_of("%s/manifest.json", set), manifest, &diag));
}
