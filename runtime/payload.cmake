# Builds the Windows payload from the pinned Git for Windows archives, or checks one that was built earlier.
#
#   cmake -DOUT=DIR [-DARCHIVES=DIR] [-DURL=BASE] [-DMODE=verify] [-DPINS=FILE] [-DPINSH=FILE] -P runtime/payload.cmake
#
#   OUT       the payload is OUT/win32-x64
#   ARCHIVES  where the archives are, or are downloaded to (default: OUT/archives)
#   URL       a mirror to download them from
#   MODE      build (the default), or verify: build it again and compare every file
#   PINS      another file in the form of payload/pins.cmake
#   PINSH     the pinsh whose rules choose the files (default: the checkout's build, else the one on PATH)
cmake_minimum_required(VERSION 3.21)

if(NOT OUT)
  message(FATAL_ERROR "Name the folder for the payload: cmake -DOUT=DIR -P ${CMAKE_CURRENT_LIST_FILE}")
endif()
if(NOT MODE)
  set(MODE build)
elseif(NOT MODE MATCHES "^(build|verify)$")
  message(FATAL_ERROR "MODE is build or verify, not ${MODE}.")
endif()
if(NOT ARCHIVES)
  set(ARCHIVES "${OUT}/archives")
endif()
if(NOT PINS)
  set(PINS "${CMAKE_CURRENT_LIST_DIR}/payload/pins.cmake")
endif()
foreach(path OUT ARCHIVES PINS)
  cmake_path(ABSOLUTE_PATH ${path} NORMALIZE)
endforeach()

include("${PINS}")
if(NOT URL)
  set(URL "${RELEASE_URL}")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/payload/archives.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/payload/compare.cmake")
find_program(PINSH pinsh HINTS "${CMAKE_CURRENT_LIST_DIR}/../build/bin")
if(NOT PINSH)
  message(FATAL_ERROR "The builder needs pinsh. Build it with ./dev build, or name one with -DPINSH=FILE.")
endif()

set(payload "${OUT}/win32-x64")
if(MODE STREQUAL "verify" AND NOT IS_DIRECTORY "${payload}")
  message(FATAL_ERROR "There is no payload to verify at ${payload}. Build it by leaving out -DMODE=verify.")
endif()

obtain_archive("${MINIMAL_ARCHIVE}" "${MINIMAL_SHA256}")
obtain_archive("${FULL_ARCHIVE}" "${FULL_SHA256}")

set(work "${OUT}/win32-x64.work")
file(REMOVE_RECURSE "${work}")
unpack_archives("${work}/git")

set(inventory "")
foreach(kind required optional)
  string(TOUPPER "${kind}_PROGRAMS" programs)
  if(DEFINED ${programs})
    list(JOIN ${programs} " " names)
    list(APPEND inventory "--${kind}= ${names}")
  endif()
endforeach()
execute_process(COMMAND "${PINSH}" payload pin "${work}/git" --for-package "${work}/payload" ${inventory}
                RESULT_VARIABLE failed ERROR_VARIABLE problem)
if(failed)
  file(REMOVE_RECURSE "${work}")
  message(FATAL_ERROR "${PINSH} made no payload (${failed}).\n ${problem}")
endif()

if(MODE STREQUAL "verify")
  compare_trees("${work}/payload" "${payload}" differences)
  file(REMOVE_RECURSE "${work}")
  if(differences)
    message(FATAL_ERROR "${payload} is not what the pinned archives give. Build it again.\n${differences}")
  endif()
  message(STATUS "${payload} is exactly what the pinned archives give")
else()
  file(REMOVE_RECURSE "${payload}")
  file(RENAME "${work}/payload" "${payload}")
  file(REMOVE_RECURSE "${work}")
  message(STATUS "Built ${payload}")
endif()
