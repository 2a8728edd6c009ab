#include "golden/make.h"

#include "golden/manifest.h"
#include "golden/staging.h"
#include "golden/writer.h"

static pc_status write_draft(pc_set_writer *writer, pc_diag *diag) {
  PC_TRY(writer->request->file_count ? pc_add_files(writer, diag) : pc_add_generated(writer, diag));
  if (!json_array_size(json_object_get(writer->manifest, "cases")))
    return PC_FAIL(diag, PC_INVALID, "there is no case to write");
  PC_TRY(pc_write_text(writer->folder, PC_ATTRIBUTES_FILE, PC_ATTRIBUTES_TEXT, diag));
  PC_TRY(pc_sign_manifest(writer->manifest, diag));
  PC_TRY(pc_json_save(pc_path_format("%s/" PC_MANIFEST_FILE, writer->folder).text, writer->manifest,
                      diag));
  return pc_check_not_abandoned(writer, diag);
}

pc_status pc_golden_make(const pc_golden_request *request, json_t **manifest, pc_diag *diag) {
  *manifest = json_pack("{si ss sI s[] s[]}", "format", PC_GOLDEN_FORMAT, "kind", PC_GOLDEN_KIND,
                        "seed", (json_int_t)request->seed, "left_out", "cases");
  if (!*manifest)
    return PC_OUT_OF_MEMORY(diag);
  pc_set_staging staging;
  PC_TRY(pc_staging_begin(request->folder, request->may_replace, &staging, diag));
  pc_set_writer writer = {request, staging.draft.text, *manifest, .names = json_object()};
  pc_status status = write_draft(&writer, diag);
  if (status == PC_OK)
    status = pc_staging_publish(&staging, diag);
  json_decref(writer.names);
  pc_staging_end(&staging);
  return status;
}
