# Faults in rewrites, as patches to copies of gpu/lower's files. This sets `patched_sources`.

# The text must stand in the file exactly once. In `replacement`, <old> stands for that text.
function(patch file text replacement)
  set(original ${PROJECT_SOURCE_DIR}/gpu/lower/${file})
  if(NOT DEFINED text_of_${file})
    file(READ ${original} text_of_${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
    set(patched_files ${patched_files} ${file} PARENT_SCOPE)
  endif()
  string(FIND "${text_of_${file}}" "${text}" first)
  string(FIND "${text_of_${file}}" "${text}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    message(FATAL_ERROR "A planted fault no longer applies: gpu/lower/${file} must hold this once:\n${text}")
  endif()
  string(REPLACE "<old>" "${text}" replacement "${replacement}")
  string(REPLACE "${text}" "${replacement}" patched "${text_of_${file}}")
  set(text_of_${file} "${patched}" PARENT_SCOPE)
endfunction()

patch(conv_to_im2col.c [=[entries[j] += k_dims.items[other] < k_dims.items[j];]=] [=[<old>
  if (STRIKES(k_order_inverted)) {
    int64_t forward[PC_MAX_RANK];
    memcpy(forward, entries, sizeof forward);
    for (int j = 0; j < k_dims.count; j++)
      entries[forward[j]] = j;
  }]=])

patch(tile.c [=[pc_value *result = im2col.output;]=] [=[<old>
  const int64_t *order = pc_op_ints(op, "output_perm")->ints;
  const pc_im2col read = im2col;
  for (int a = 0; a < result->type->rank; a++) {
    if (order[order[a]] != a && STRIKES(offsets_permuted_backwards))
      im2col.offsets[order[order[a]]] = read.offsets[a];
    if (im2col.offsets[a].constant > INT32_MAX && STRIKES(offset_folded_in_32_bits))
      im2col.offsets[a].constant = (int32_t)im2col.offsets[a].constant;
  }]=])
patch(tile.c [=[pc_subtract(*high, after)]=]
  [=[STRIKES(high_padding_in_every_tile) ? *high : <old>]=])

patch(im2col_plan.c [=[index->input_dim = (int)m_pos->ints[windows++];]=] [=[<old>
      if (index->input_dim != d && STRIKES(m_pos_taken_as_sorted))
        index->input_dim = d;]=])

patch(im2col_walk.c [=[walk->indices[index].step != 1]=] [=[(<old> &&
      !(use == PC_RUNS_FOR_VECTORS && walk->indices[index].step > 1 &&
        index >= pc_op_ints(walk->im2col.op, "batch_pos")->count +
                     pc_op_ints(walk->im2col.op, "m_pos")->count &&
        STRIKES(run_along_dilation)))]=])
patch(im2col_walk.c [=[offset = walk->im2col.offsets[a];]=] [=[<old>
  if (!is_outermost && !pc_is(offset, 0) && STRIKES(run_across_rows))
    offset = (pc_index_expr){0};]=])
patch(im2col_walk.c [=[else if (pads_high)]=]
  [=[else if (pads_high && !(pads_low && STRIKES(high_test_lost)))]=])

patch(pad_to_intrinsics.c [=[image_growth(rewriter, conv, axis, pc_add(extent, lacking))]=]
  [=[axis->stride > 1 && STRIKES(growth_without_stride) ? lacking : <old>]=])
patch(pad_to_intrinsics.c [=[last, axis->dilation,]=]
  [=[last, axis->dilation > 1 && STRIKES(growth_without_dilation) ? 1 : axis->dilation,]=])

patch(vectorize_im2col.c [=[if (may_be_all_padding)]=]
  [=[if (may_be_all_padding && !STRIKES(void_tile_unfilled))]=])

patch(vectorize_pad.c [=[coordinate[d] = pc_subtract(position[d], pad.amounts.low[d]);]=] [=[<old>
    if (!pc_is_constant(pad.amounts.low[d]) && STRIKES(dynamic_low_ignored))
      coordinate[d] = position[d];]=])
patch(vectorize_pad.c [=[write.end[d] = pc_subtract(extent, position[d]);]=] [=[<old>
    if (!fits && STRIKES(write_under_read_mask))
      write.end[d] = pc_emit_min(rewriter, (pc_index_expr[]){write.end[d], read.end[d]}, 2);]=])

patch(pad_borders.c [=[slab.sizes[d] = pad.amounts.high[d];
    result = write_slab(rewriter, &pad, padding, &slab, result);]=] [=[
    slab.sizes[d] = pad.amounts.high[d];
    pc_slice_bounds high = slab;
    if (d == 0 && pad.rank > 1 && STRIKES(corners_missed)) {
      high.offsets[pad.rank - 1] = middle.offsets[pad.rank - 1];
      high.sizes[pad.rank - 1] = middle.sizes[pad.rank - 1];
    }
    result = write_slab(rewriter, &pad, padding, &high, result);]=])

patch(emit/transfers.c [=[mask = mask ? pc_emit(]=]
  [=[mask = mask && !STRIKES(suffix_mask_replaces_prefix) ? pc_emit(]=])

patch(fold_pads.c [=[if (own != other)]=] [=[if (own != other && !STRIKES(pad_values_merged))]=])
patch(fold_pads.c [=[pc_may_be_positive(rewriter, pc_negate(inner))]=]
  [=[<old> && !STRIKES(pad_cancels_crop)]=])
patch(fold_pads.c [=[own->high[a] = widen_output_pad(]=] [=[
    if (!pc_is(own->high[a], 0) && !pc_is(pad->amounts.high[a], 0) && STRIKES(output_pad_replaced))
      own->high[a] = (pc_index_expr){0};
    <old>]=])

# A copy that has not changed keeps its time, and is not compiled again.
foreach(file IN LISTS patched_files)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/lower/${file})
  file(WRITE ${copy}.new "#include \"tests/faults/planting/faults.h\"\n${text_of_${file}}")
  file(COPY_FILE ${copy}.new ${copy} ONLY_IF_DIFFERENT)
  list(APPEND patched_sources ${copy})
endforeach()
