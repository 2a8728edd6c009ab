# Run by cpack on the staged files. CPack's own call of dpkg-shlibdeps would make the GPU runtimes
# hard dependencies. Here, what only the GPU modules need is suggested.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

file(GLOB_RECURSE required ${CPACK_TEMPORARY_DIRECTORY}/padcheck
     ${CPACK_TEMPORARY_DIRECTORY}/libpadcheck.so.${CPACK_PACKAGE_VERSION})
file(GLOB_RECURSE modules ${CPACK_TEMPORARY_DIRECTORY}/libpadcheck_*.so)

# dpkg-shlibdeps only runs in a source package.
set(source_package ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${source_package}/debian/control "")
find_program(shlibdeps dpkg-shlibdeps REQUIRED)
# A library from outside Debian, such as one in /opt/rocm, has no package to name.
execute_process(COMMAND ${shlibdeps} -O --ignore-missing-info
                        -dDepends ${required} -dSuggests ${modules}
                WORKING_DIRECTORY ${source_package} OUTPUT_VARIABLE fields ERROR_VARIABLE errors
                RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT fields MATCHES "shlibs:Depends=")
  message(FATAL_ERROR "dpkg-shlibdeps found no dependencies:\n${errors}")
endif()

foreach(field IN ITEMS Depends Suggests)
  string(TOUPPER CPACK_DEBIAN_PACKAGE_${field} variable)
  if(fields MATCHES "shlibs:${field}=([^\n]+)")
    set(${variable} "${CMAKE_MATCH_1}")
  endif()
endforeach()
