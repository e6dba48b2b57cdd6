cmake_minimum_required(VERSION 3.25)
project(pinsh VERSION 0.2.0 LANGUAGES C DESCRIPTION "A persistent, pinned bash and an environment doctor for coding agents")

option(PINSH_SPECS "Build pinsh-lua, the interpreter that runs the specs" ON)
option(PINSH_SANITIZE "Build with the address and undefined behaviour sanitizers" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The build folder has the shape of an install root.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

if(PINSH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=address,undefined)
endif()

# Each platform's file defines ARGPARSE_LUA and three targets: pinsh_headers, pinsh_static_libraries (for the
# executable) and pinsh_shared_libraries (for code that shares a process with others).
if(WIN32)
  set(platform win32)
else()
  set(platform posix)
endif()
include(core/cmake/${platform}.cmake)
include(core/cmake/embedding.cmake)

add_library(pinsh_settings INTERFACE)
# Not -I: process.h and others are also the names of system headers.
target_compile_options(pinsh_settings INTERFACE "-iquote${PROJECT_SOURCE_DIR}/core" -Wall -Wextra -Wshadow)
# MSYS2's compiler is always the newest, and its new warnings must not stop a user's build.
if(NOT CMAKE_HOST_WIN32)
  target_compile_options(pinsh_settings INTERFACE -Werror)
endif()
target_include_directories(pinsh_settings INTERFACE core/include)
target_compile_definitions(pinsh_settings INTERFACE PINSH_VERSION="${PROJECT_VERSION}")
target_link_libraries(pinsh_settings INTERFACE pinsh_headers)

file(GLOB sources CONFIGURE_DEPENDS core/*.c core/bind/*.c core/excerpt/*.c core/capture/*.c core/terminal/*.c
     core/text/*.c core/${platform}/*.c)
list(FILTER sources EXCLUDE REGEX "/core/(main|engine)\\.c$")
add_library(pinsh_core OBJECT ${sources})
target_link_libraries(pinsh_core PUBLIC pinsh_settings)

embed_lua(pinsh_lua "argparse=${ARGPARSE_LUA}")

add_executable(pinsh_cli core/main.c)
set_target_properties(pinsh_cli PROPERTIES OUTPUT_NAME pinsh)
target_link_libraries(pinsh_cli PRIVATE pinsh_core pinsh_lua pinsh_static_libraries)
if(WIN32)
  target_link_libraries(pinsh_cli PRIVATE pinsh_resources)
endif()

add_library(pinsh SHARED core/engine.c)
set_target_properties(pinsh PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 DEFINE_SYMBOL PINSH_BUILDING_DLL)
target_include_directories(pinsh INTERFACE $<INSTALL_INTERFACE:include>)
target_link_libraries(pinsh PRIVATE pinsh_core pinsh_lua pinsh_shared_libraries)

if(PINSH_SPECS)
  add_executable(pinsh-lua spec/support/interpreter.c)
  target_link_libraries(pinsh-lua PRIVATE pinsh_core pinsh_lua pinsh_shared_libraries)
  if(WIN32)
    target_link_libraries(pinsh-lua PRIVATE pinsh_resources)
    add_executable(sddl-oracle spec/windows/programs/sddl_oracle.c)
    add_executable(describe-error spec/windows/programs/describe_error.c core/win32/failure.c)
    target_link_libraries(describe-error PRIVATE pinsh_settings pinsh_static_libraries)
    add_executable(example-host docs/example/host.c)
    target_include_directories(example-host PRIVATE core/include)
    target_link_libraries(example-host PRIVATE pinsh pthread)
  endif()
endif()

include(core/cmake/install.cmake)
