padcheck_add_suite(campaign padcheck_test_support)

foreach(plugin moody on_device solving summing)
  add_library(${plugin} MODULE plugin/${plugin}.c)
  set_target_properties(${plugin} PROPERTIES PREFIX "")
  # Its stray accesses are for padcheck to catch, not for a sanitizer.
  target_compile_options(${plugin} PRIVATE -fno-sanitize=all)
  add_dependencies(test_campaign ${plugin})
endforeach()
set(example ${PROJECT_SOURCE_DIR}/examples/plugins/conv_bf16.c)
target_sources(solving PRIVATE ${example})
set_source_files_properties(${example} PROPERTIES COMPILE_DEFINITIONS pc_plugin=example_plugin)

add_executable(moody_host plugin/host.c)
target_link_libraries(moody_host PRIVATE padcheck_fuzz)
target_compile_definitions(test_campaign PRIVATE MOODY_HOST="$<TARGET_FILE:moody_host>"
                           IS_SANITIZED=$<BOOL:${PADCHECK_SANITIZE}>)
target_compile_definitions(test_campaign PRIVATE LIBRARY_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_dependencies(test_campaign moody_host tiled conv_bf16 im2col_f16 padcheck padcheck_faulty padcheck_shared)
