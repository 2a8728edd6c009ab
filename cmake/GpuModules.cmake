# Builds C kernels as loadable HIP and CUDA modules. The compilers are called directly, because
# CMake's own HIP support does not know Debian's layout.
option(PADCHECK_HIP "Build the hip backend if a clang and the HIP runtime are found" ON)
option(PADCHECK_CUDA "Build the cuda backend if nvcc is found" ON)
set(PADCHECK_HIP_COMPILER "" CACHE STRING "The clang++ for the hip backend; by default the newest")
set(PADCHECK_HIP_TARGETS "" CACHE STRING
    "AMD processors to compile for; by default the usual ones that the compiler knows")
set(PADCHECK_CUDA_TARGETS "sm_90a;compute_80" CACHE STRING
    "NVIDIA processors to compile for; compute_NN is PTX, which any later card can run")

# The kernels need neither HIP's device headers nor its device libraries. Every ROCm loads code
# objects of version 4.
set(PADCHECK_HIP_FLAGS -nogpuinc -nogpulib -mcode-object-version=4 -D__HIP_PLATFORM_AMD__
    CACHE INTERNAL "")

set(rocm HINTS ENV ROCM_PATH ENV HIP_PATH PATHS /opt/rocm)

# It compiles for real, since a clang may be installed without the lld that this needs.
function(padcheck_list_known_targets compiler result)
  set(known "")
  foreach(target gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201)
    execute_process(COMMAND ${compiler} -x hip ${PADCHECK_HIP_FLAGS} --offload-arch=${target}
                            -c /dev/null -o ${CMAKE_CURRENT_BINARY_DIR}/probe.o
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      list(APPEND known ${target})
    endif()
  endforeach()
  set(${result} ${known} PARENT_SCOPE)
endfunction()

# The compiler that the user chose, or else the newest that works.
function(padcheck_find_hip_compiler)
  set(names amdclang++ clang++-22 clang++-21 clang++-20 clang++-19 clang++-18 clang++-17
            clang++-16 clang++-15)
  if(PADCHECK_HIP_COMPILER)
    set(names ${PADCHECK_HIP_COMPILER})
  endif()
  set(targets "")
  foreach(name IN LISTS names)
    unset(compiler)
    find_program(compiler ${name} ${rocm} PATH_SUFFIXES bin llvm/bin NO_CACHE)
    if(compiler)
      padcheck_list_known_targets(${compiler} targets)
    endif()
    if(targets)
      set(PADCHECK_hip_COMPILER ${compiler} CACHE INTERNAL "")
      break()
    endif()
  endforeach()
  if(targets AND PADCHECK_HIP_TARGETS)
    set(targets ${PADCHECK_HIP_TARGETS})
  endif()
  set(PADCHECK_hip_PROCESSORS "${targets}" CACHE INTERNAL "")
endfunction()

set(vendors "")
if(PADCHECK_HIP)
  find_path(PADCHECK_HIP_HEADERS hip/hip_runtime_api.h ${rocm} PATH_SUFFIXES include)
  find_library(PADCHECK_HIP_RUNTIME amdhip64 ${rocm} PATH_SUFFIXES lib)
  if(PADCHECK_HIP_HEADERS AND PADCHECK_HIP_RUNTIME)
    padcheck_find_hip_compiler()
    if(PADCHECK_hip_PROCESSORS)
      list(APPEND vendors hip)
    endif()
  endif()
endif()
set(PADCHECK_cuda_PROCESSORS ${PADCHECK_CUDA_TARGETS} CACHE INTERNAL "")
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
  set(libraries "")
  if(vendor STREQUAL "hip")
    set(compiler ${PADCHECK_hip_COMPILER} -fPIC)
    list(TRANSFORM PADCHECK_hip_PROCESSORS PREPEND --offload-arch= OUTPUT_VARIABLE targets)
    set(language -x hip ${targets} ${PADCHECK_HIP_FLAGS} -idirafter ${PADCHECK_HIP_HEADERS})
    cmake_path(GET PADCHECK_HIP_RUNTIME PARENT_PATH folder)
    set(libraries ${PADCHECK_HIP_RUNTIME})
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
      list(APPEND libraries -Wl,-rpath,${folder})
    endif()
  else()
    set(compiler ${PADCHECK_NVCC} -Xcompiler -fPIC)
    foreach(target IN LISTS PADCHECK_CUDA_TARGETS)
      string(REPLACE sm_ compute_ virtual ${target})
      list(APPEND compiler -gencode arch=${virtual},code=${target})
    endforeach()
    set(language -x cu)
  endif()

  # nvcc would split a definition at a comma.
  list(JOIN PADCHECK_${vendor}_PROCESSORS " " processors)

  set(objects "")
  foreach(source IN LISTS module_SOURCES ITEMS ${PROJECT_SOURCE_DIR}/gpu/runtime/module.c)
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}_${stem}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
      COMMAND ${compiler} ${language} -std=c++17 -O3 ${module_FLAGS} -I${PROJECT_SOURCE_DIR}
              -I${PROJECT_SOURCE_DIR}/include "-DGPU_TARGETS=\"${processors}\""
              -MD -MF ${object}.d -c ${source} -o ${object}
      COMMENT "Compiling ${stem} for ${vendor}" VERBATIM)
    list(APPEND objects ${object})
  endforeach()

  set(library ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libpadcheck_${name}.so)
  add_custom_command(OUTPUT ${library} DEPENDS ${objects}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
    COMMAND ${compiler} -shared ${objects} ${libraries} -o ${library} VERBATIM)
  add_custom_target(padcheck_${name} DEPENDS ${library})
endfunction()
