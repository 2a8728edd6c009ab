file(GLOB base_sources CONFIGURE_DEPENDS base/*.c)
add_library(padcheck_base STATIC ${base_sources})
if(NOT PADCHECK_LIBFUZZER)
  find_package(OpenMP REQUIRED COMPONENTS C)
  target_link_libraries(padcheck_base PUBLIC OpenMP::OpenMP_C)
endif()

# Apart from the evaluators, so that gpu/ can link the IR and cannot reach the oracle.
file(GLOB_RECURSE ir_sources CONFIGURE_DEPENDS tensor/*.c ir/*.c verify/*.c text/*.c)
add_library(padcheck_ir STATIC ${ir_sources})
target_link_libraries(padcheck_ir PUBLIC padcheck_base m)

# A single-threaded BLAS, since OpenMP shares out the blocks. It must be safe to call from several
# threads: Debian's single-threaded OpenBLAS takes no locks, and then gives wrong sums. Static where
# there is one, so that the system cannot swap in a threaded build.
find_library(PADCHECK_BLIS NAMES libblis.a blis PATH_SUFFIXES blis-serial REQUIRED)
find_path(PADCHECK_BLIS_HEADERS blis.h PATH_SUFFIXES blis-serial blis REQUIRED)

file(GLOB_RECURSE oracle_sources CONFIGURE_DEPENDS exec/*.c fast/*.c ops/*.c simt/*.c host/*.c)
add_library(padcheck_interp STATIC ${oracle_sources})
target_include_directories(padcheck_interp SYSTEM PRIVATE ${PADCHECK_BLIS_HEADERS})
target_link_libraries(padcheck_interp PUBLIC padcheck_ir PRIVATE ${PADCHECK_BLIS})
