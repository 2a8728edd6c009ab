# All that a plugin needs.
add_library(padcheck_headers INTERFACE)
add_library(padcheck::headers ALIAS padcheck_headers)
target_include_directories(padcheck_headers INTERFACE
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(padcheck_headers PROPERTIES EXPORT_NAME headers)

# libpadcheck.so: what include/padcheck declares, and nothing else.
set(parts padcheck_fuzz padcheck_check padcheck_lower padcheck_gpu padcheck_interp padcheck_ir padcheck_base)
add_library(padcheck_shared SHARED)
add_library(padcheck::padcheck ALIAS padcheck_shared)
foreach(part IN LISTS parts)
  target_sources(padcheck_shared PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
target_link_libraries(padcheck_shared PUBLIC padcheck_headers PRIVATE ${parts})
target_link_options(padcheck_shared PRIVATE LINKER:--gc-sections
                    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(padcheck_shared PROPERTIES
  OUTPUT_NAME padcheck EXPORT_NAME padcheck LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
