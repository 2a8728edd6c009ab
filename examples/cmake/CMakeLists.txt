# A project that tests its kernels with padcheck under CTest.
#
#   cmake -S examples/cmake -B my-build -DCMAKE_PREFIX_PATH=PREFIX    # padcheck is installed
#   cmake -S examples/cmake -B my-build -DPADCHECK_URL=GIT_URL        # or is fetched and built
#   cmake --build my-build && ctest --test-dir my-build
cmake_minimum_required(VERSION 3.22)
project(my_kernels LANGUAGES C)

set(PADCHECK_URL "" CACHE STRING "The git repository to fetch padcheck from")
set(PADCHECK_TAG main CACHE STRING "Its branch, tag or commit")
if(PADCHECK_URL)
  include(FetchContent)
  FetchContent_Declare(padcheck GIT_REPOSITORY ${PADCHECK_URL} GIT_TAG ${PADCHECK_TAG})
  FetchContent_MakeAvailable(padcheck)
else()
  find_package(padcheck 0.2 REQUIRED)
endif()

enable_testing()

# Kernels in a plugin, fuzzed by the program.
add_library(my_plugin MODULE ../plugins/im2col_f16.c)
target_link_libraries(my_plugin PRIVATE padcheck::headers)
add_test(NAME fuzz_my_plugin
         COMMAND padcheck::cli fuzz --backend=$<TARGET_FILE:my_plugin> --cases=500)

# A program on the C API.
add_executable(my_test ../run_im2col.c)
target_link_libraries(my_test PRIVATE padcheck::padcheck)
add_test(NAME run_my_test COMMAND my_test ${CMAKE_CURRENT_SOURCE_DIR}/../im2col.mlir)
