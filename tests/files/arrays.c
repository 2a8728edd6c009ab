// Arrays as NumPy and its relatives write them, given to the program as a user gives them.
#include "tests/support/shell.h"

SCRATCH_SUITE(arrays);

#define NPY SOURCE_FOLDER "/tests/files/npy/"

static output pass_through(int exit_code, const char *type, const char *value) {
  write_file("id.mlir",
             replaced("func.func @id(%a: TYPE) -> TYPE { return %a : TYPE }", "TYPE", type));
  return shell(exit_code, text_of("padcheck run id.mlir --input='%s'", value));
}

Test(arrays, each_version_order_and_type_gives_the_saved_values) {
  static const char *const tables[][2] = {
      {"v1-little-c", "f32"},     {"v2-big-c", "f32"},
      {"v3-big-fortran", "f32"},  {"bfloat16", "bf16"},
      {"torch-bfloat16", "bf16"}, {"float8_e4m3fn", "f8E4M3FN"},
      {"float8_e5m2", "f8E5M2"},  {"torch-float8_e4m3fn", "f8E4M3FN"}};
  for (int i = 0; i < PC_COUNT_OF(tables); i++)
    CHECK_TEXT(pass_through(0, text_of("tensor<2x?x%s>", tables[i][1]),
                            text_of("@" NPY "%s.npy", tables[i][0]))
                   .out,
               text_of("2x3x%s=[1 -2 3][4 5 -6]\n", tables[i][1]));
  CHECK_TEXT(pass_through(0, "tensor<2x3x2xi16>", "@" NPY "fortran-3d.npy").out,
             "2x3x2xi16=[[0 1][2 3][4 5]][[6 7][8 9][10 11]]\n");
  CHECK_TEXT(pass_through(0, "index", "@" NPY "scalar.npy").out, "index=-7\n");
  CHECK_TEXT(pass_through(0, "tensor<?x?xf16>", "@" NPY "empty.npy").out, "2x0xf16=\n");
  CHECK_TEXT(pass_through(0, "vector<2x3xi1>", "@" NPY "bool.npy").out, "2x3xi1=[1 0 1][1 1 0]\n");
}

Test(arrays, what_is_no_array_of_numbers_is_refused_by_name) {
  write_file("lfs.npy", "version https://git-lfs.github.com/spec/v1\n");
  write_file("nothing.npy", "");
  shell(0, "echo 1 | gzip > packed.npy && cp packed.npy packed.bin");
  write_file("fits.pt", "PK\3\4 and twenty more....");
  static const char *const refusals[][2] = {{"@" NPY "objects.npy", "Python objects"},
                                            {"@" NPY "structured.npy", "structured array"},
                                            {"@" NPY "complex.npy", "'<c8' elements"},
                                            {"@" NPY "dates.npy", "'<M8' elements"},
                                            {"@weights.h5", "an HDF5 file"},
                                            {"@packed.npy", "compressed with gzip"},
                                            {"2x3xf32=@packed.bin", "compressed with gzip"},
                                            {"@" NPY "list.pkl", "Python pickle"},
                                            {"2x3xf32=@fits.pt", "torch.save"},
                                            {"@lfs.npy", "Git LFS pointer"},
                                            {"@nothing.npy", "it is empty"},
                                            {"@.", "directory"}};
  for (int i = 0; i < PC_COUNT_OF(refusals); i++)
    CHECK_CONTAINS(pass_through(2, "tensor<2x3xf32>", refusals[i][0]).err, refusals[i][1]);
}

#define SIX "2x3xf32=[0 1 2][3 4 5]\n"

Test(arrays, archives_give_the_array_that_is_named) {
  static const char *const archives[] = {"several.npz", "compressed.npz", "several.safetensors"};
  for (int i = 0; i < PC_COUNT_OF(archives); i++) {
    const char *path = text_of("@" NPY "%s", archives[i]);
    CHECK_TEXT(pass_through(0, "tensor<2x3xf32>", text_of("%s:conv.weight", path)).out, SIX);
    CHECK_TEXT(pass_through(0, "tensor<2x3xf32>", text_of("2x3xf32=%s:conv.weight", path)).out,
               SIX);
    CHECK_TEXT(pass_through(0, "tensor<3xi1>", text_of("%s:mask", path)).out, "3xi1=1 0 1\n");
    CHECK_TEXT(pass_through(0, "tensor<2xbf16>", text_of("%s:half", path)).out, "2xbf16=1 -2\n");
    CHECK_CONTAINS(pass_through(2, "tensor<2x3xf32>", path).err, "holds 3 arrays");
    CHECK_CONTAINS(pass_through(2, "tensor<2x3xf32>", text_of("%s:bias", path)).err,
                   "no array 'bias'; it has ");
    CHECK_CONTAINS(pass_through(2, "tensor<2x3xi32>", text_of("%s:conv.weight", path)).err, "i32");
    CHECK_CONTAINS(pass_through(2, "tensor<?x?xf32>", text_of("3x2xf32=%s:conv.weight", path)).err,
                   "holds 2x3xf32, not 3x2xf32");
  }
  CHECK_TEXT(pass_through(0, "tensor<2x3xf32>", "@" NPY "one.npz").out, SIX);
  write_file("id.mlir", "func.func @id(%a: tensor<2x3xf32>) -> tensor<2x3xf32> {\n"
                        "  return %a : tensor<2x3xf32>\n}\n");
  const char *check = "padcheck check id.mlir '--actual=@" NPY "several.safetensors:conv.weight'";
  shell(0, text_of("%s '--input=@" NPY "one.npz'", check));
  shell(1, text_of("%s --input=2x3xf32=1", check));
}

Test(arrays, damaged_archives_are_refused) {
  shell(0, "head -c -9 '" NPY "one.npz' > cut.npz && "
           "head -c -9 '" NPY "several.safetensors' > cut.safetensors && "
           "cp '" NPY "one.npz' flipped.npz && chmod u+w flipped.npz && "
           "printf x | dd of=flipped.npz bs=1 seek=200 conv=notrunc status=none && "
           "cp '" NPY "bool.npy' other.safetensors");
  static const char *const refusals[][2] = {{"@cut.npz", "cut.npz: it is not a whole zip"},
                                            {"@flipped.npz", "checksum is wrong"},
                                            {"@cut.safetensors:conv.weight", "but it holds only"},
                                            {"@other.safetensors", "does not start as"},
                                            {"@absent.npz:x", "cannot open absent.npz"}};
  for (int i = 0; i < PC_COUNT_OF(refusals); i++)
    CHECK_CONTAINS(pass_through(2, "tensor<2x3xf32>", refusals[i][0]).err, refusals[i][1]);
}

Test(arrays, a_misfit_is_shown_with_what_is_given_and_what_is_needed) {
  CHECK_CONTAINS(pass_through(2, "tensor<3x?xf32>", "@" NPY "v1-little-c.npy").err,
                 "it is 2x3xf32, but the function takes tensor<3x?xf32>");
  CHECK_CONTAINS(pass_through(2, "tensor<2x3xf16>", "@" NPY "bfloat16.npy").err,
                 "it holds '<V2' elements in the shape [2, 3], but f16 needs 'f2'");
}

Test(arrays, paths_may_hold_spaces_quotes_and_equals_signs) {
  shell(0, "mkdir \"it's \\\"a=b\\\" größe\" && cd it* && cp '" NPY "bfloat16.npy' 'in $x.npy'");
  write_file("it's \"a=b\" größe/p q.mlir",
             "func.func @id(%a: tensor<2x3xbf16>) -> tensor<2x3xbf16> {\n"
             "  return %a : tensor<2x3xbf16>\n}\n");
  CHECK_TEXT(shell(0, "d=$(echo it*) && padcheck run \"$d/p q.mlir\" \"--input=@$d/in \\$x.npy\" "
                      "\"--output=@$d/o 'ut.bin\" && "
                      "padcheck run \"$d/p q.mlir\" \"--input=2x3xbf16=@$d/o 'ut.bin\"")
                 .out,
             "2x3xbf16=[1 -2 3][4 5 -6]\n");
}
