# The libraries on Windows: static ones, which the project in dependencies/ builds from pinned sources.
set(PINSH_DEPENDENCIES "" CACHE PATH "The prefix into which core/cmake/dependencies was installed")
if(NOT EXISTS "${PINSH_DEPENDENCIES}/lib/libluv.a")
  message(FATAL_ERROR "PINSH_DEPENDENCIES must name the prefix into which core/cmake/dependencies was installed")
endif()
find_file(ARGPARSE_LUA argparse.lua PATHS /usr/share/lua/5.4 /usr/local/share/lua/5.4 REQUIRED)

add_library(pinsh_headers INTERFACE)
target_include_directories(pinsh_headers SYSTEM INTERFACE "${PINSH_DEPENDENCIES}/include")
target_compile_definitions(pinsh_headers INTERFACE _WIN32_WINNT=0x0A00)

add_library(pinsh_static_libraries INTERFACE)
foreach(name luv cjson lua uv)
  target_link_libraries(pinsh_static_libraries INTERFACE "${PINSH_DEPENDENCIES}/lib/lib${name}.a")
endforeach()
target_link_libraries(pinsh_static_libraries
  INTERFACE advapi32 bcrypt dbghelp iphlpapi ntdll ole32 psapi shell32 user32 userenv uuid ws2_32)
target_link_options(pinsh_static_libraries INTERFACE $<$<CONFIG:Release>:-s>)

# A DLL keeps its symbols to itself, so the library can carry the same copies.
add_library(pinsh_shared_libraries ALIAS pinsh_static_libraries)
