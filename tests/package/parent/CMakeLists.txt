# For scripts/check-package: a C++ project around examples/cmake, with settings that padcheck must
# withstand when it is fetched, and checks that padcheck leaves the project as it was.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES CXX)

set(BUILD_SHARED_LIBS ON)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-ffast-math -Wall -Wpedantic -Werror)

enable_testing()
add_subdirectory(${EXAMPLES}/cmake example)
if(NOT PADCHECK_URL)
  find_package(padcheck REQUIRED)
endif()

add_executable(open_backend open_backend.cpp)
target_link_libraries(open_backend PRIVATE padcheck::padcheck)
add_test(NAME open_sim COMMAND open_backend sim)

if(PADCHECK_URL)
  add_executable(open_backend_static open_backend.cpp)
  target_link_libraries(open_backend_static PRIVATE padcheck_gpu padcheck_interp padcheck::headers)
  add_test(NAME open_sim_static COMMAND open_backend_static sim)

  add_test(NAME fuzz_sim COMMAND padcheck::cli fuzz --backend=sim --cases=200)
  add_test(NAME keeps_nans COMMAND padcheck::cli run ${CMAKE_CURRENT_SOURCE_DIR}/is-nan.mlir --input=nan)
  set_tests_properties(keeps_nans PROPERTIES PASS_REGULAR_EXPRESSION "=(1|true)\n")
endif()

foreach(variable IN ITEMS CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_INSTALL_LIBDIR
                          CMAKE_C_FLAGS CPACK_PACKAGE_CONTACT)
  if(${variable})
    message(FATAL_ERROR "${variable} has become ${${variable}}")
  endif()
endforeach()
