# The libraries on Windows: static ones, which the project in dependencies/ builds from pinned sources.
set(PINSH_DEPENDENCIES "" CACHE PATH "Where core/cmake/dependencies was installed. By default it is built here.")
set(PINSH_ARCHIVES "${PROJECT_BINARY_DIR}/archives" CACHE PATH "Where its sources are, or are downloaded to")

function(build_dependencies prefix)
  set(toolchain "")
  if(CMAKE_TOOLCHAIN_FILE)
    set(toolchain --toolchain "${CMAKE_TOOLCHAIN_FILE}")
  endif()
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/dependencies" -B "${prefix}/build"
            -G "${CMAKE_GENERATOR}" ${toolchain} "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}"
            "-DARCHIVES=${PINSH_ARCHIVES}" --install-prefix "${prefix}")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${CMAKE_COMMAND}" --build "${prefix}/build" --target install)
endfunction()

if(NOT PINSH_DEPENDENCIES)
  set(PINSH_DEPENDENCIES "${PROJECT_BINARY_DIR}/dependencies")
  if(NOT EXISTS "${PINSH_DEPENDENCIES}/lib/libcjson.a")
    build_dependencies("${PINSH_DEPENDENCIES}")
  endif()
elseif(NOT EXISTS "${PINSH_DEPENDENCIES}/lib/libluv.a")
  message(FATAL_ERROR "PINSH_DEPENDENCIES must name the prefix into which core/cmake/dependencies was installed")
endif()
set(ARGPARSE_LUA "${PINSH_DEPENDENCIES}/share/argparse.lua")
list(PREPEND CMAKE_PROGRAM_PATH "${PINSH_DEPENDENCIES}/bin")

# Nothing may depend on a MinGW runtime DLL. The date is SOURCE_DATE_EPOCH where that is set.
add_link_options(-static -Wl,--insert-timestamp)

add_library(pinsh_headers INTERFACE)
target_include_directories(pinsh_headers SYSTEM INTERFACE "${PINSH_DEPENDENCIES}/include")
target_compile_definitions(pinsh_headers INTERFACE _WIN32_WINNT=0x0A00)

add_library(pinsh_static_libraries INTERFACE)
foreach(name luv cjson lua uv)
  target_link_libraries(pinsh_static_libraries INTERFACE "${PINSH_DEPENDENCIES}/lib/lib${name}.a")
endforeach()
target_link_libraries(pinsh_static_libraries
  INTERFACE advapi32 bcrypt iphlpapi ntdll ole32 psapi shell32 user32 userenv uuid ws2_32)
target_link_options(pinsh_static_libraries INTERFACE $<$<CONFIG:Release>:-s>)

# A DLL keeps its symbols to itself, so the library can carry the same copies.
add_library(pinsh_shared_libraries ALIAS pinsh_static_libraries)

enable_language(RC)
configure_file(core/win32/pinsh.rc.in pinsh.rc @ONLY)
configure_file(core/win32/pinsh.manifest pinsh.manifest COPYONLY)
add_library(pinsh_resources OBJECT "${PROJECT_BINARY_DIR}/pinsh.rc")
target_include_directories(pinsh_resources PRIVATE "${PROJECT_BINARY_DIR}")
set_source_files_properties("${PROJECT_BINARY_DIR}/pinsh.rc"
  PROPERTIES OBJECT_DEPENDS "${PROJECT_BINARY_DIR}/pinsh.manifest")
