file(GLOB kernels CONFIGURE_DEPENDS kernels/*.c)
add_library(padcheck_plain_kernels OBJECT ${kernels} planting/faults.c)
# Faults overflow on purpose.
target_compile_options(padcheck_plain_kernels PRIVATE -fwrapv)

add_library(planted MODULE)
target_link_libraries(planted PRIVATE padcheck_plain_kernels padcheck_ir)
set_target_properties(planted PROPERTIES PREFIX "")

# The patched files come first in a link, so the library's own are not taken.
include(planting/rewrites.cmake)
add_library(padcheck_planting OBJECT planting/plans.c ${patched_sources})
function(padcheck_link_faults target)
  target_link_libraries(${target} PRIVATE padcheck_planting padcheck_plain_kernels padcheck_golden)
  target_link_options(${target} PRIVATE LINKER:--wrap=pc_backend_open)
  target_compile_definitions(${target} PRIVATE PLANTED_PLUGIN="$<TARGET_FILE:planted>"
                             PLANTED_PROGRAM="$<TARGET_FILE_DIR:padcheck>/padcheck_planted")
  add_dependencies(${target} planted)
endfunction()

# The real command line, with the faults in plans and rewrites.
add_executable(padcheck_planted $<TARGET_OBJECTS:padcheck>)
padcheck_link_faults(padcheck_planted)
add_dependencies(padcheck_planted padcheck)

add_subdirectory(${PROJECT_SOURCE_DIR}/bench/strength strength)
add_subdirectory(tiled)

padcheck_add_suite(faults padcheck_test_support padcheck_plain_kernels)
target_compile_definitions(test_faults PRIVATE PLANTED_PLUGIN="$<TARGET_FILE:planted>")
add_dependencies(test_faults padcheck_planted)

if(PADCHECK_SANITIZE)
  set(scale --seeds=1)
else()
  set(scale --seeds=5) # Odd, since of two middle values the larger counts as the median.
endif()
add_test(NAME strength COMMAND padcheck_strength --quick ${scale})
set_tests_properties(strength PROPERTIES TIMEOUT 600)
