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

file(GLOB_RECURSE oracle_sources CONFIGURE_DEPENDS exec/*.c fast/*.c ops/*.c simt/*.c host/*.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS fast/kernels/*.c)
list(REMOVE_ITEM oracle_sources ${kernel_sources})
add_library(padcheck_interp STATIC ${oracle_sources})
target_link_libraries(padcheck_interp PUBLIC padcheck_ir)

# The kernels, once for each instruction set; fast/instruction_set.c asks for the same features.
# Their sums stay in registers only at -O3.
function(padcheck_add_kernels set vector_bytes)
  add_library(padcheck_kernels_${set} OBJECT ${kernel_sources})
  target_compile_definitions(padcheck_kernels_${set} PRIVATE PC_INSTRUCTION_SET=${set}
                                                             VECTOR_BYTES=${vector_bytes})
  target_compile_options(padcheck_kernels_${set} PRIVATE -O3 ${ARGN})
  target_sources(padcheck_interp PRIVATE $<TARGET_OBJECTS:padcheck_kernels_${set}>)
endfunction()

padcheck_add_kernels(portable 16 -ffp-contract=fast)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2 -mavx2 -mfma -mf16c -mbmi2)
  padcheck_add_kernels(avx2 32 ${avx2})
  padcheck_add_kernels(avx512 64 ${avx2} -mavx512bw -mavx512dq -mavx512vl -mavx512vnni
                       -mprefer-vector-width=512)
endif()
