# Leaves the archive `name`, with the digest `sha256`, in ARCHIVES. A download gets its name only once it matches.
function(obtain_archive name sha256)
  set(archive "${ARCHIVES}/${name}")
  if(EXISTS "${archive}")
    file(SHA256 "${archive}" found)
    if(NOT found STREQUAL sha256)
      message(FATAL_ERROR "A damaged or different archive. Delete it, and the next run downloads it.\n"
                          " ${archive}\n pinned: ${sha256}\n found:  ${found}")
    endif()
    return()
  endif()

  message(STATUS "Downloading ${URL}/${name}")
  file(DOWNLOAD "${URL}/${name}" "${archive}.part" STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
  list(POP_FRONT status code)
  if(code EQUAL 0)
    file(SHA256 "${archive}.part" found)
    if(found STREQUAL sha256)
      file(RENAME "${archive}.part" "${archive}")
      return()
    endif()
    set(status "its SHA256 is ${found}, not the pinned ${sha256}")
  endif()
  file(REMOVE "${archive}.part")
  message(FATAL_ERROR "A Git for Windows archive is missing and could not be downloaded.\n"
                      " ${URL}/${name}: ${status}\n"
                      " Put ${MINIMAL_ARCHIVE} and ${FULL_ARCHIVE} in ${ARCHIVES} and run this again.")
endfunction()

# Unpacks both archives as one installation. Where both have a file, MinGit's is kept.
function(unpack_archives folder)
  # The rest of this archive is large, and has symbolic links that Windows may refuse to create.
  file(ARCHIVE_EXTRACT INPUT "${ARCHIVES}/${FULL_ARCHIVE}" DESTINATION "${folder}"
       PATTERNS usr */bin */share/licenses etc/package-versions.txt)
  file(RENAME "${folder}/etc/package-versions.txt" "${folder}/full-package-versions.txt")
  file(REMOVE "${folder}/usr/bin/bash.exe") # MinGit may have its own only as sh.exe
  file(ARCHIVE_EXTRACT INPUT "${ARCHIVES}/${MINIMAL_ARCHIVE}" DESTINATION "${folder}")
  # MinGit's list lacks the packages that only the full archive has, such as tar. The GPL asks for their source too.
  file(RENAME "${folder}/full-package-versions.txt" "${folder}/etc/package-versions.txt")
endfunction()
