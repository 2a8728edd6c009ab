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

file(GLOB oracle_sources CONFIGURE_DEPENDS ops/*.c)
add_library(padcheck_interp STATIC ${oracle_sources})
target_link_libraries(padcheck_interp PUBLIC padcheck_ir)
