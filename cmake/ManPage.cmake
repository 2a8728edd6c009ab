# Makes the man page from what the program prints for --help, so that the two cannot differ.
# cmake -DPROGRAM=... -DVERSION=... -DDESCRIPTION=... -DPAGE=... -P ManPage.cmake
cmake_minimum_required(VERSION 3.22)

# Sets `help` to the help of the command that the arguments name, escaped for roff.
function(read_help)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE text
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  string(REPLACE "`" "\\(ga" text "${text}")
  string(REGEX REPLACE "\n( *)\\." "\n\\1\\\\&." text "${text}")
  set(help "${text}" PARENT_SCOPE)
endfunction()

read_help()
string(REGEX MATCHALL "\n  [a-z]+( [a-z]+)?" names "${help}")
if(NOT names OR NOT help MATCHES "\nExit codes: (.*)")
  message(FATAL_ERROR "padcheck --help lists no commands or no exit codes")
endif()
set(EXIT_CODES "${CMAKE_MATCH_1}")

set(COMMANDS "")
foreach(name IN LISTS names)
  separate_arguments(words UNIX_COMMAND "${name}")
  read_help(${words})
  if(NOT help MATCHES "^usage: ([^\n]+)\n\n(.*)\n\nexample:\n +([^\n].*)$")
    message(FATAL_ERROR "the help of '${words}' lacks a usage line or an example")
  endif()
  set(usage "${CMAKE_MATCH_1}")
  set(body "${CMAKE_MATCH_2}")
  set(example "${CMAKE_MATCH_3}")
  string(REGEX REPLACE "\n+  (\\\\-[^ ]+) +" "\n.TP\n.B \\1\n" body "${body}")
  string(REGEX REPLACE "\n +" "\n.br\n" body "${body}")
  string(APPEND COMMANDS ".SS \"${usage}\"\n${body}\n.PP\nExample:\n.IP\n.EX\n${example}\n.EE\n")
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/padcheck.1.in ${PAGE} @ONLY)
# configure_file leaves an unchanged page with its old time, and the build would make it again.
file(TOUCH ${PAGE})
