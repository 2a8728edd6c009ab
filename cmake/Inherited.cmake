# Undoes, for padcheck's folders alone, settings of a parent project or a toolchain that padcheck
# cannot be built with.
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_UNITY_BUILD OFF)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT PADCHECK_WERROR)
  add_compile_options(-w)
endif()

# Under fast math the oracle would miss NaNs, and linking with it flushes denormals to zero.
add_compile_options(-fno-fast-math)
add_link_options(-fno-fast-math -fno-unsafe-math-optimizations)
foreach(config IN ITEMS "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
  string(REPLACE -Ofast -O3 CMAKE_C_FLAGS${config} "${CMAKE_C_FLAGS${config}}")
endforeach()
