# The tests build and run these. Each also builds by itself, as its first lines say.
add_executable(run_im2col run_im2col.c)
target_link_libraries(run_im2col PRIVATE padcheck_interp)

foreach(plugin conv_bf16 im2col_f16)
  add_library(${plugin} MODULE plugins/${plugin}.c)
  set_target_properties(${plugin} PROPERTIES PREFIX "")
endforeach()

find_program(PADCHECK_HIPCC hipcc HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES bin)
if("hip" IN_LIST PADCHECK_GPU_VENDORS AND PADCHECK_HIPCC)
  set(plugin ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pad_hip.so)
  add_custom_command(OUTPUT ${plugin} DEPENDS plugins/pad.hip im2col_f16
    COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${PADCHECK_HIPCC} --offload-arch=gfx90a
            -Wall -Wextra -Werror -shared -fPIC -I${PROJECT_SOURCE_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/plugins/pad.hip -o ${plugin} VERBATIM)
  add_custom_target(pad_hip ALL DEPENDS ${plugin})
endif()

add_executable(criterion_test criterion_test.c)
target_link_libraries(criterion_test PRIVATE padcheck_shared PkgConfig::CRITERION)
add_test(NAME criterion_example COMMAND criterion_test)
