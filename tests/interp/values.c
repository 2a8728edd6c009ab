// Tensors from inline text, .npy files and raw files, and back.
#include "check/inputs/fill.h"
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(values);

static const char *read_value(const char *text, pc_dtype dtype) {
  pc_tensor tensor;
  test_subject = text;
  CHECK_OK(pc_tensor_parse(text, dtype, &tensor, &diag));
  const char *printed = tensor_text(&tensor);
  pc_tensor_release(&tensor);
  return printed;
}

static pc_status refusal(const char *text, pc_dtype dtype) {
  pc_tensor tensor;
  test_subject = text;
  pc_status status = pc_tensor_parse(text, dtype, &tensor, &diag);
  CHECK_THAT(!tensor.storage, "it was read as %s", tensor_text(&tensor));
  return status;
}

Test(values, inline_values_are_read_as_iree_spells_them) {
  CHECK_TEXT(read_value("2x3xf32=1 2 3 4 5 6.5", PC_F32), "2x3xf32=[1 2 3][4 5 6.5]");
  CHECK_TEXT(read_value("2x2xi16=[[1, -2],\n [+3, 0x10]]", PC_I16), "2x2xi16=[1 -2][3 16]");
  CHECK_TEXT(read_value("3xbf16=2", PC_BF16), "3xbf16=2 2 2");
  CHECK_TEXT(read_value("4xi1=true false 1 0", PC_I1), "4xi1=1 0 1 0");
  CHECK_TEXT(read_value("3xi8=-128 127 255", PC_I8), "3xi8=-128 127 -1");
  CHECK_TEXT(read_value("5xf16=inf -inf nan -0 0x3C00", PC_F16), "5xf16=inf -inf nan -0 1");
  CHECK_TEXT(read_value("3xf16=0X3C00 0x1.8p1 0x7C00", PC_F16), "3xf16=1 3 inf");
  CHECK_TEXT(read_value("2xi1=[True, False]", PC_I1), "2xi1=1 0");
  CHECK_TEXT(read_value("0x2xf32=", PC_F32), "0x2xf32=");
  CHECK_TEXT(read_value("5", PC_INDEX), "index=5");
  CHECK_TEXT(read_value("i64=-9223372036854775808", PC_INDEX), "index=-9223372036854775808");
}

Test(values, a_bad_inline_value_is_refused_with_the_reason) {
  CHECK_FAILS(refusal("2x2xf32=1 2 3", PC_F32), PC_INVALID, "has 4 elements, but 3 are given");
  CHECK_FAILS(refusal("2xf32=1 2 3", PC_F32), PC_INVALID, "has 2 elements, but 3 are given");
  CHECK_FAILS(refusal("2xf32=", PC_F32), PC_INVALID, "but 0 are given");
  CHECK_FAILS(refusal("1,5", PC_F32), PC_INVALID, "but 2 are given");
  CHECK_FAILS(refusal("2xf16=1", PC_F32), PC_INVALID, "is f16, but f32 is needed");
  CHECK_FAILS(refusal("2xfloat=1", PC_F32), PC_INVALID, "'2xfloat' is not a type");
  CHECK_FAILS(refusal("1x1x1x1x1x1x1x1x1x1x1x1x1xf32=1", PC_F32), PC_INVALID, "rank 12 at most");
  CHECK_FAILS(refusal("99999999999x99999999999xf32=1", PC_F32), PC_LIMIT, "past the limit");
  CHECK_FAILS(refusal("x.npy", PC_F32), PC_INVALID, "@x.npy");
  CHECK_FAILS(refusal("256", PC_I8), PC_INVALID, "'256' is not a valid i8");
  CHECK_FAILS(refusal("-129", PC_I8), PC_INVALID, "not a valid i8");
  CHECK_FAILS(refusal("2", PC_I1), PC_INVALID, "not a valid i1");
  CHECK_FAILS(refusal("1.0", PC_I32), PC_INVALID, "not a valid i32");
  CHECK_FAILS(refusal("9223372036854775808", PC_INDEX), PC_INVALID, "not a valid index");
  CHECK_FAILS(refusal("70000", PC_F16), PC_INVALID, "not a valid f16");
  CHECK_FAILS(refusal("0x1p16", PC_F16), PC_INVALID, "not a valid f16");
  CHECK_FAILS(refusal("inf", PC_F8E4M3FN), PC_INVALID, "not a valid f8E4M3FN");
  CHECK_FAILS(refusal("60000000000xi8=1 2", PC_I8), PC_INVALID, "but 2 are given");
  CHECK_FAILS(refusal("1.5f", PC_F32), PC_INVALID, "not a valid f32");
}

static void write_npy(int version, const char *dictionary, const char *data, size_t length) {
  FILE *file = fopen("x.npy", "wb");
  CHECK(file);
  uint32_t header_length = (uint32_t)strlen(dictionary) + 1;
  fprintf(file, "\x93NUMPY%c%c", version, 0);
  fwrite(&header_length, version == 1 ? 2 : 4, 1, file);
  fprintf(file, "%s\n", dictionary);
  fwrite(data, 1, length, file);
  CHECK(fclose(file) == 0);
}

static const char *header(const char *descr, const char *shape) {
  return text_of("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, shape);
}

Test(values, every_form_that_numpy_writes_is_read) {
  for (int version = 1; version <= 3; version++) {
    write_npy(version, header("<i2", "2,"), "\1\0\0\1", 4);
    CHECK_TEXT(read_value("@x.npy", PC_I16), "2xi16=1 256");
  }
  write_npy(1, header(">i2", "2,"), "\1\0\0\1", 4);
  CHECK_TEXT(read_value("2xi16=@x.npy", PC_I16), "2xi16=256 1");
  write_npy(1, header(">f4", ""), "\x3F\xC0\0\0", 4);
  CHECK_TEXT(read_value("@x.npy", PC_F32), "f32=1.5");
  write_npy(1, replaced(header("|u1", "2, 3"), "False", "True"), "\1\2\3\4\5\xFF", 6);
  CHECK_TEXT(read_value("@x.npy", PC_I8), "2x3xi8=[1 3 5][2 4 -1]");
  write_npy(1, header("<V2", "1L,"), "\x80\x3F", 2);
  CHECK_TEXT(read_value("@x.npy", PC_BF16), "1xbf16=1");
  write_npy(1, "{\"shape\": (0, 3), \"fortran_order\": False, \"descr\": \"|b1\"}", "", 0);
  CHECK_TEXT(read_value("@x.npy", PC_I1), "0x3xi1=");
}

static pc_status npy_refusal(const char *dictionary, size_t length, pc_dtype dtype) {
  write_npy(1, dictionary, "\2\2\2\2\2\2\2\2", length);
  return refusal("@x.npy", dtype);
}

Test(values, a_bad_npy_file_is_refused_with_the_reason) {
  CHECK_FAILS(npy_refusal(header("<f8", "1,"), 8, PC_F32), PC_INVALID,
              "x.npy: it holds '<f8' elements in the shape [1], but f32 needs 'f4'");
  CHECK_FAILS(npy_refusal(header("<i4", "1,"), 4, PC_F32), PC_INVALID, "f32 needs 'f4'");
  CHECK_FAILS(npy_refusal(header("<f2", "1,"), 2, PC_BF16), PC_INVALID, "'u2' (its bits)");
  CHECK_FAILS(npy_refusal(header("<i16", "1,"), 1, PC_I8), PC_INVALID, "i8 needs 'i1'");
  CHECK_FAILS(npy_refusal(header("|O", "1,"), 8, PC_I64), PC_INVALID, "Python objects");
  CHECK_FAILS(npy_refusal("{'descr': [('a', '<i4')]}", 4, PC_I32), PC_INVALID, "records");
  CHECK_FAILS(npy_refusal(header("<i4", "2,"), 7, PC_I32), PC_INVALID,
              "8 bytes, but it holds only 7");
  CHECK_FAILS(npy_refusal(header("<i4", "1,"), 5, PC_I32), PC_INVALID, "more than 4");
  CHECK_FAILS(npy_refusal(header("|b1", "1,"), 1, PC_I1), PC_INVALID, "is 2, not 0 or 1");
  CHECK_FAILS(npy_refusal(header("<i4", "-1,"), 4, PC_I32), PC_INVALID, "malformed");
  CHECK_FAILS(npy_refusal(header("<i4", "1,1,1,1,1,1,1,1,1,1,1,1,1"), 4, PC_I32), PC_LIMIT, "rank");
  CHECK_FAILS(npy_refusal(header("<i4", "99999999999999999999,"), 4, PC_I32), PC_LIMIT, "limit");
  CHECK_FAILS(npy_refusal("{'descr': '<i4', 'shape': ()}", 4, PC_I32), PC_INVALID, "fortran_order");
  CHECK_FAILS(npy_refusal("{}", 4, PC_I32), PC_INVALID, "no element type");

  write_npy(1, header("<i2", "2,"), "\1\0\0\1", 4);
  CHECK_FAILS(refusal("1x2xi16=@x.npy", PC_I16), PC_INVALID, "holds 2xi16, not 1x2xi16");
  write_npy(4, header("<i2", "2,"), "\1\0\0\1", 4);
  CHECK_FAILS(refusal("@x.npy", PC_I16), PC_UNSUPPORTED, "version 4");
  write_bytes("x.npy", "\x93NUMPY\1\0\x40\0{", 11);
  CHECK_FAILS(refusal("@x.npy", PC_I16), PC_INVALID, "cut short");
  CHECK_FAILS(refusal("@missing.npy", PC_I16), PC_SYSTEM, "cannot open missing.npy");
}

Test(values, a_raw_file_needs_its_type_and_exactly_its_bytes) {
  write_bytes("x.bin", "\x80\x3F\x00\xC0", 4);
  CHECK_TEXT(read_value("2xbf16=@x.bin", PC_BF16), "2xbf16=1 -2");
  CHECK_FAILS(refusal("3xbf16=@x.bin", PC_BF16), PC_INVALID, "takes 6 bytes, but it holds only 4");
  CHECK_FAILS(refusal("1xbf16=@x.bin", PC_BF16), PC_INVALID, "more than 2");
  CHECK_FAILS(refusal("@x.bin", PC_BF16), PC_INVALID, "a raw file needs its type");
  CHECK_FAILS(refusal("2xbf16=@.", PC_BF16), PC_SYSTEM, "directory");
}

Test(values, every_type_and_rank_survives_both_kinds_of_file) {
  pc_filler filler = {.style = PC_FILL_ANY_BITS};
  for (int i = 0; i < PC_DTYPE_COUNT; i++) {
    pc_tensor saved, loaded;
    CHECK_OK(pc_tensor_create((pc_dtype)i, i % (PC_MAX_RANK + 1),
                              (int64_t[]){3, 1, 2, 1, 2, 1, 1, 2, 1, 1, 2, 1}, &saved, &diag));
    pc_fill(&filler, &saved.view);
    for (int is_npy = 0; is_npy < 2; is_npy++) {
      const char *path = is_npy ? "x.npy" : "x.bin";
      CHECK_OK(pc_tensor_save(&saved, path, &diag));
      CHECK_OK(pc_tensor_parse(text_of("%s=@%s", pc_view_format_type(&saved.view).text, path),
                               saved.view.dtype, &loaded, &diag));
      check_same_tensors(&(pc_tensors){1, &loaded}, &(pc_tensors){1, &saved});
      pc_tensor_release(&loaded);
    }
    pc_tensor_release(&saved);
  }
}

Test(values, a_strided_tensor_is_saved_row_major_under_numpys_header) {
  int16_t elements[] = {1, 2, 3, 4, 5, 6};
  pc_tensor transposed = {.view = {elements, PC_I16, 2, {3, 2}, {1, 3}}};
  CHECK_OK(pc_tensor_save(&transposed, "x.npy", &diag));
  const char *bytes = file_text("x.npy");
  CHECK(memcmp(bytes, "\x93NUMPY\1\0\x76\0", 10) == 0);
  CHECK_TEXT(text_of("%.118s", bytes + 10), text_of("%-117s\n", header("<i2", "3, 2")));
  CHECK(memcmp(bytes + 128, (int16_t[]){1, 4, 2, 5, 3, 6}, sizeof elements) == 0);
}

Test(values, a_save_that_fails_leaves_the_old_file) {
  pc_tensor tensor;
  CHECK_OK(pc_tensor_parse("2x2xi8=1", PC_I8, &tensor, &diag));
  CHECK_FAILS(pc_tensor_save(&tensor, "missing/x.npy", &diag), PC_SYSTEM, "missing/x.npy");
  CHECK_OK(pc_tensor_set(&tensor, 2, (pc_scalar){.is_undefined = true}, &diag));
  write_file("x.npy", "old");
  CHECK_FAILS(pc_tensor_save(&tensor, "x.npy", &diag), PC_UNDEFINED, "the first at [1, 0]");
  CHECK_TEXT(file_text("x.npy"), "old");
  pc_tensor_release(&tensor);
}

// With its dims in any order in memory, and perhaps with gaps.
static pc_view draw_layout(pc_random *random, pc_view view, void *data) {
  int order[PC_MAX_RANK];
  pc_shuffled(random, order, view.rank);
  view.data = data;
  for (int64_t i = 0, stride = 1; i < view.rank; i++) {
    view.strides[order[i]] = stride += pc_chance(random, 20);
    stride *= view.shape[order[i]];
  }
  return view;
}

Test(values, a_copy_between_views_moves_each_masked_element_and_no_other) {
  enum { ROOM = 1 << 14 };
  static uint16_t source[ROOM], target[ROOM], expected[ROOM];
  static uint8_t flags[ROOM];
  for (uint64_t seed = 0; seed < 200; seed++) {
    pc_random random = pc_random_for(9, seed);
    pc_view like = {.dtype = PC_I16, .rank = 3};
    for (int d = 0, longest = pc_below(&random, 3); d < 3; d++)
      like.shape[d] = pc_between(&random, 1, d == longest ? 200 : 5);
    pc_view from = draw_layout(&random, like, source), to = draw_layout(&random, like, target),
            mask = draw_layout(&random, like, flags);
    mask.dtype = PC_I1;
    for (int i = 0; i < ROOM; i++) {
      source[i] = (uint16_t)(i + 1);
      target[i] = expected[i] = 0;
      flags[i] = (uint8_t)(i == 0 || flags[i - 1] != pc_chance(&random, 5));
    }
    PC_FOR_EACH_POSITION (position, &like)
      if (seed % 2 || pc_view_load(&mask, position))
        expected[pc_view_offset(&to, position)] = (uint16_t)pc_view_load(&from, position);
    pc_view_copy(&to, &from, seed % 2 ? NULL : &mask);
    CHECK(memcmp(target, expected, sizeof target) == 0);
  }
}
