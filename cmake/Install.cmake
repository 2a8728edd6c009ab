# What `cmake --install` gives. No file holds the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS padcheck padcheck_shared padcheck_headers EXPORT padcheck
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/padcheck TYPE INCLUDE)
# gpu/CMakeLists.txt tells the loader of this folder.
foreach(vendor IN LISTS PADCHECK_GPU_VENDORS)
  install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libpadcheck_${vendor}.so
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/padcheck)
endforeach()
install(DIRECTORY golden/set DESTINATION ${CMAKE_INSTALL_DATADIR}/padcheck/golden)

# The targets need no other package, so their export is the whole configuration file.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/padcheck)
install(EXPORT padcheck NAMESPACE padcheck:: FILE padcheckConfig.cmake DESTINATION ${package_folder})
# Source that was written for an earlier version still builds.
write_basic_package_version_file(padcheckConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/padcheckConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/padcheck.pc.in padcheck.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/padcheck.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Not CMAKE_INSTALL_DOCDIR, which a parent project names after itself. The folders are as in the
# checkout, so that links between pages hold.
set(docs_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/padcheck)
if(PROJECT_IS_TOP_LEVEL)
  set(docs_folder ${CMAKE_INSTALL_DOCDIR})
endif()
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${docs_folder})
install(DIRECTORY docs examples DESTINATION ${docs_folder} USE_SOURCE_PERMISSIONS
        REGEX "/examples/CMakeLists\\.txt$|/__pycache__$" EXCLUDE)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No man page: making it runs padcheck, which needs CMAKE_CROSSCOMPILING_EMULATOR")
  return()
endif()
set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:padcheck>)
add_custom_command(OUTPUT padcheck.1 DEPENDS padcheck cmake/ManPage.cmake cmake/padcheck.1.in
  COMMAND ${CMAKE_COMMAND} "-DPROGRAM=${program}" -DVERSION=${PROJECT_VERSION}
          "-DDESCRIPTION=${PROJECT_DESCRIPTION}" -DPAGE=${PROJECT_BINARY_DIR}/padcheck.1
          -P ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake
  VERBATIM)
add_custom_target(padcheck_man ALL DEPENDS padcheck.1)
install(FILES ${PROJECT_BINARY_DIR}/padcheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
