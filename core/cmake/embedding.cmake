# embed_lua(TARGET NAME=PATH...): an object library that holds every file of lua/pinsh, and the named ones.
function(embed_lua target)
  set(entries ${ARGN})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/lua" "${PROJECT_SOURCE_DIR}/lua/pinsh/*")
  foreach(file IN LISTS files)
    set(name "${file}")
    if(name MATCHES "\\.lua$")
      string(REGEX REPLACE "(/init)?\\.lua$" "" name "${name}")
      string(REPLACE "/" "." name "${name}")
    endif()
    list(APPEND entries "${name}=${PROJECT_SOURCE_DIR}/lua/${file}")
  endforeach()

  # Its bytecode serves a cross build too, as both systems are 64-bit and little-endian.
  find_program(PINSH_LUA lua5.4 REQUIRED)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.lua")
  set(output "${PROJECT_BINARY_DIR}/embedded.c")
  list(TRANSFORM entries REPLACE "^[^=]+=(.+)$" "\\1" OUTPUT_VARIABLE paths)
  # In a file, since Windows takes no command of over 8,191 characters.
  set(listing "${PROJECT_BINARY_DIR}/embedded.list")
  list(JOIN entries "\n" lines)
  file(CONFIGURE OUTPUT "${listing}" CONTENT "@lines@\n" @ONLY)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${PINSH_LUA}" "${script}" "${output}" "${listing}"
    DEPENDS "${script}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bytecode.lua" "${listing}" ${paths}
    COMMENT "Embedding Lua"
    VERBATIM)
  add_library(${target} OBJECT "${output}")
  target_link_libraries(${target} PRIVATE pinsh_settings)
endfunction()
