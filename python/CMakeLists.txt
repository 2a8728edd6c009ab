# The package is put together in the build tree's python/ folder, which PYTHONPATH can name.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
set(package ${PROJECT_BINARY_DIR}/python/padcheck)

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(padcheck_python MODULE ${sources})
target_link_libraries(padcheck_python PRIVATE padcheck_shared Python::Module)
# The stable ABI, so that one wheel serves every later Python.
target_compile_definitions(padcheck_python PRIVATE Py_LIMITED_API=0x030B0000
                                                   PADCHECK_VERSION="${PROJECT_VERSION}")
set_target_properties(padcheck_python PROPERTIES
  PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package}$<0:>
  INSTALL_RPATH $ORIGIN/lib)

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS padcheck/*.py padcheck/*.pyi padcheck/py.typed)
foreach(path IN LISTS modules ITEMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
                                    ${PROJECT_SOURCE_DIR}/include)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  # A wheel cannot hold links, so the library has one name.
  set_property(TARGET padcheck_shared PROPERTY VERSION)
  set_property(TARGET padcheck_shared PROPERTY SOVERSION)
  install(TARGETS padcheck_python LIBRARY DESTINATION padcheck)
  install(TARGETS padcheck padcheck_shared RUNTIME DESTINATION padcheck/bin
                                           LIBRARY DESTINATION padcheck/lib)
  foreach(vendor IN LISTS PADCHECK_GPU_VENDORS)
    install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libpadcheck_${vendor}.so DESTINATION padcheck/lib)
  endforeach()
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION padcheck)
endif()
