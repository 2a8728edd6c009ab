# Builds C kernels as loadable HIP and CUDA modules. The compilers are called directly, because
# CMake's own HIP support does not know Debian's layout.
option(PADCHECK_HIP "Build the hip backend if hipcc is found" ON)
option(PADCHECK_CUDA "Build the cuda backend if nvcc is found" ON)
set(PADCHECK_HIP_TARGETS "gfx90a;gfx1030" CACHE STRING "AMD processors to compile for")
set(PADCHECK_CUDA_TARGETS "sm_90;compute_80" CACHE STRING
    "NVIDIA processors to compile for; compute_NN is PTX, which any later card can run")

set(vendors "")
if(PADCHECK_HIP)
  find_program(PADCHECK_HIPCC hipcc HINTS ENV ROCM_PATH ENV HIP_PATH PATHS /opt/rocm
               PATH_SUFFIXES bin)
  find_path(PADCHECK_HIP_HEADERS hip/hip_runtime.h HINTS ${PADCHECK_HIPCC}/../.. PATH_SUFFIXES include)
  if(PADCHECK_HIPCC AND PADCHECK_HIP_HEADERS)
    list(APPEND vendors hip)
  endif()
endif()
if(PADCHECK_CUDA)
  find_program(PADCHECK_NVCC nvcc HINTS ENV CUDA_PATH ENV CUDA_HOME PATHS /usr/local/cuda
               PATH_SUFFIXES bin)
  if(PADCHECK_NVCC)
    list(APPEND vendors cuda)
  endif()
endif()
set(PADCHECK_GPU_VENDORS "${vendors}" CACHE INTERNAL "GPU backends that are built")
list(PREPEND vendors sim)
message(STATUS "GPU backends: ${vendors}")

# padcheck_gpu_module(NAME VENDOR SOURCES file... [FLAGS flag...]) makes the target padcheck_NAME,
# which builds lib/libpadcheck_NAME.so from the kernels in SOURCES and the driver.
function(padcheck_gpu_module name vendor)
  cmake_parse_arguments(PARSE_ARGV 2 module "" "" "SOURCES;FLAGS")
  if(vendor STREQUAL "hip")
    list(TRANSFORM PADCHECK_HIP_TARGETS PREPEND --offload-arch= OUTPUT_VARIABLE targets)
    set(compiler ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${PADCHECK_HIPCC} ${targets} -fPIC)
    set(language -x hip)
  else()
    set(compiler ${PADCHECK_NVCC} -Xcompiler -fPIC)
    foreach(target IN LISTS PADCHECK_CUDA_TARGETS)
      string(REPLACE sm_ compute_ virtual ${target})
      list(APPEND compiler -gencode arch=${virtual},code=${target})
    endforeach()
    set(language -x cu)
  endif()

  set(objects "")
  foreach(source IN LISTS module_SOURCES ITEMS ${PROJECT_SOURCE_DIR}/gpu/runtime/module.c)
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}_${stem}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
      COMMAND ${compiler} ${language} -std=c++17 -O3 ${module_FLAGS} -I${PROJECT_SOURCE_DIR}
              -I${PROJECT_SOURCE_DIR}/include -MD -MF ${object}.d -c ${source} -o ${object}
      COMMENT "Compiling ${stem} for ${vendor}" VERBATIM)
    list(APPEND objects ${object})
  endforeach()

  set(library ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libpadcheck_${name}.so)
  add_custom_command(OUTPUT ${library} DEPENDS ${objects}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
    COMMAND ${compiler} -shared ${objects} -o ${library} VERBATIM)
  add_custom_target(padcheck_${name} DEPENDS ${library})
endfunction()
