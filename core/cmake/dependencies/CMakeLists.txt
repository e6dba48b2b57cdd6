# The libraries that Linux takes from its distribution, built for Windows from pinned sources.
#
#   cmake -S core/cmake/dependencies [--toolchain core/cmake/mingw.cmake] [-DARCHIVES=FOLDER] --install-prefix PREFIX
cmake_minimum_required(VERSION 3.25)
project(pinsh_dependencies C)

set(ARCHIVES "${CMAKE_BINARY_DIR}" CACHE PATH "Where the sources are, or are downloaded to, as NAME.tar.gz")

function(download url archive)
  message(STATUS "Downloading ${url}")
  file(DOWNLOAD "${url}" "${archive}.part" STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
  list(POP_FRONT status failed)
  if(failed)
    message(FATAL_ERROR "${url} could not be downloaded: ${status}. Save it as ${archive}, and run this again.")
  endif()
  file(RENAME "${archive}.part" "${archive}")
endfunction()

# The SHA256 of what sha256sum prints for the files that match the patterns at any depth, in the order of their names.
function(digest_files folder patterns out)
  list(TRANSFORM patterns PREPEND "${folder}/")
  file(GLOB_RECURSE files RELATIVE "${folder}" ${patterns})
  list(SORT files)
  set(lines "")
  foreach(file IN LISTS files)
    file(SHA256 "${folder}/${file}" digest)
    string(APPEND lines "${digest}  ${file}\n")
  endforeach()
  string(SHA256 digest "${lines}")
  set(${out} "${digest}" PARENT_SCOPE)
endfunction()

# Unpacks a library, checks it against its pin, and sets NAME_source.
function(unpack name url digest)
  set(archive "${ARCHIVES}/${name}.tar.gz")
  if(NOT EXISTS "${archive}")
    download("${url}" "${archive}")
  endif()
  file(REMOVE_RECURSE "${CMAKE_BINARY_DIR}/${name}")
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${CMAKE_BINARY_DIR}/${name}")
  file(GLOB source "${CMAKE_BINARY_DIR}/${name}/*")
  digest_files("${source}" "${ARGN}" actual)
  if(NOT actual MATCHES "^(${digest})$")
    message(FATAL_ERROR "The sources in ${archive} have the digest ${actual}, not ${digest}. Delete it, and try again.")
  endif()
  set(${name}_source "${source}" PARENT_SCOPE)
endfunction()

function(patch file from to)
  file(READ "${file}" text)
  string(REPLACE "${from}" "${to}" patched "${text}")
  if(patched STREQUAL text)
    message(FATAL_ERROR "${file} no longer has: ${from}")
  endif()
  file(WRITE "${file}" "${patched}")
endfunction()

# Installs a static library with its licence.
function(provide name licence)
  install(TARGETS ${name})
  install(FILES "${licence}" DESTINATION share/licenses/${name})
endfunction()

include(pins.cmake)
set(CMAKE_C_STANDARD 11)
# From version 14, GCC takes these for errors.
add_compile_options(-O2 -w -Wno-incompatible-pointer-types -Wno-int-conversion)
include_directories("${lua_source}/src" "${uv_source}/include")

file(GLOB sources "${lua_source}/src/*.c")
list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
add_library(lua STATIC ${sources})
provide(lua "${lua_source}/doc/readme.html")
foreach(header lua.h luaconf.h lualib.h lauxlib.h)
  install(FILES "${lua_source}/src/${header}" TYPE INCLUDE)
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(lua5.4 "${lua_source}/src/lua.c") # compiles the engine's Lua
  target_link_libraries(lua5.4 lua -static)
  install(TARGETS lua5.4)
endif()

install(FILES "${argparse_source}/src/argparse.lua" DESTINATION share)
install(FILES "${argparse_source}/LICENSE" DESTINATION share/licenses/argparse)

# libuv can dump another process's memory and list the network adapters. pinsh does neither, and a program that
# imports those calls looks like malware.
patch("${uv_source}/src/win/process.c" "if (signum == SIGQUIT)" "if (0)")
set(refuse "ERROR_NOT_SUPPORTED; if (0)")
patch("${uv_source}/src/win/util.c" "= GetAdaptersAddresses(" "= ${refuse} GetAdaptersAddresses(")
patch("${uv_source}/src/win/getaddrinfo.c" "= ConvertInterface" "= ${refuse} ConvertInterface")

file(GLOB sources "${uv_source}/src/*.c" "${uv_source}/src/win/*.c")
add_library(uv STATIC ${sources})
target_include_directories(uv PRIVATE "${uv_source}/src")
target_compile_definitions(uv PRIVATE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 _CRT_DECLARE_NONSTDC_NAMES=0)
target_compile_options(uv PRIVATE -fno-strict-aliasing)
provide(uv "${uv_source}/LICENSE")
install(DIRECTORY "${uv_source}/include/" TYPE INCLUDE)

add_library(luv STATIC "${luv_source}/src/luv.c")
provide(luv "${luv_source}/LICENSE.txt")
install(DIRECTORY "${luv_source}/src/" DESTINATION include/luv FILES_MATCHING PATTERN "*.h")

add_library(cjson STATIC "${cjson_source}/lua_cjson.c" "${cjson_source}/strbuf.c" "${cjson_source}/fpconv.c")
provide(cjson "${cjson_source}/LICENSE")
