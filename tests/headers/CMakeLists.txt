# All the product's headers can be included together, so no name in them has two meanings.
set(patterns)
foreach(folder api check cli fuzz golden gpu include interp)
  list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.h)
endforeach()
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
# These are compiled once for each instruction set, whose headers exclude each other.
list(FILTER headers EXCLUDE REGEX "^interp/fast/kernels/(vector|avx2|avx512|portable|without_masks)\\.h$")
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/all.c ${headers})

add_test(NAME headers
  COMMAND ${CMAKE_C_COMPILER} -std=c17 -D_GNU_SOURCE -fsyntax-only -Werror
    -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include all.c)
