add_executable(padcheck_gpu_bench cases.c count.c main.c measure.c requests.c rig.c sample.c
               scan_plan.c traced_kernels.c)
# Requests are told apart by their chains of return addresses.
set_source_files_properties(requests.c traced_kernels.c PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(padcheck_gpu_bench PRIVATE padcheck_gpu)

foreach(vendor IN LISTS PADCHECK_GPU_VENDORS)
  padcheck_gpu_module(scan_${vendor} ${vendor} SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/scan_kernel.c
                      FLAGS -include ${CMAKE_CURRENT_SOURCE_DIR}/scan.h)
  add_dependencies(padcheck_gpu_bench padcheck_scan_${vendor})
endforeach()

# scripts/gpu-check runs the HIP branches of the source on an NVIDIA card with this.
if("cuda" IN_LIST PADCHECK_GPU_VENDORS)
  file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/gpu/kernels/*_kernel.c)
  padcheck_gpu_module(hip_on_cuda cuda SOURCES ${kernels}
                      FLAGS -include ${PROJECT_SOURCE_DIR}/gpu/runtime/hip_on_cuda.h)
  add_dependencies(padcheck_gpu_bench padcheck_hip_on_cuda)
endif()
