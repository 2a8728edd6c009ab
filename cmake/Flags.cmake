# Flags for every C target of the project.
function(padcheck_c_options)
  foreach(option IN LISTS ARGN)
    add_compile_options($<$<COMPILE_LANGUAGE:C>:${option}>)
  endforeach()
endfunction()

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
add_compile_definitions(_GNU_SOURCE)

# Without contraction, gcc and clang give the same floating-point bits.
padcheck_c_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off
                   -fno-semantic-interposition)
# On x86, gcc clears a view or a descriptor with `rep stos`, which takes longer to start than a small
# op takes to run.
include(CheckCCompilerFlag)
set(small_blocks vector_loop:512:noalign,libcall:-1:noalign)
check_c_compiler_flag(-mmemset-strategy=${small_blocks} PADCHECK_HAS_BLOCK_STRATEGY)
if(PADCHECK_HAS_BLOCK_STRATEGY)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-mmemset-strategy=${small_blocks}>")
endif()
if(PADCHECK_WERROR)
  padcheck_c_options(-Werror)
endif()

if(PADCHECK_SANITIZE)
  padcheck_c_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(PADCHECK_SANITIZE OR NOT (CMAKE_BUILD_TYPE OR CMAKE_CONFIGURATION_TYPES))
  add_compile_definitions(PC_UNSPECIALIZED)
endif()
if(PADCHECK_LIBFUZZER)
  padcheck_c_options(-fsanitize=fuzzer-no-link)
endif()
