file(GLOB base_sources CONFIGURE_DEPENDS base/*.c)
add_library(padcheck_base STATIC ${base_sources})
if(NOT PADCHECK_LIBFUZZER)
  find_package(OpenMP REQUIRED COMPONENTS C)
  target_link_libraries(padcheck_base PUBLIC OpenMP::OpenMP_C)
endif()

# Apart from the evaluators, so that gpu/ can link the IR and cannot reach the oracle.
file(GLOB ir_sources CONFIGURE_DEPENDS tensor/*.c ir/*.c)
add_library(padcheck_ir STATIC ${ir_sources})
target_link_libraries(padcheck_ir PUBLIC padcheck_base m)

# Single-threaded, since OpenMP shares out the blocks; and static where there is one, since the
# shared library that a system prefers starts its threads in every process.
find_library(PADCHECK_OPENBLAS NAMES libopenblas.a openblas PATH_SUFFIXES openblas-serial REQUIRED)
find_path(PADCHECK_OPENBLAS_HEADERS cblas.h PATH_SUFFIXES openblas-serial openblas REQUIRED)

file(GLOB oracle_sources CONFIGURE_DEPENDS ops/*.c)
add_library(padcheck_interp STATIC ${oracle_sources})
target_include_directories(padcheck_interp SYSTEM PRIVATE ${PADCHECK_OPENBLAS_HEADERS})
target_link_libraries(padcheck_interp PUBLIC padcheck_ir PRIVATE ${PADCHECK_OPENBLAS})
