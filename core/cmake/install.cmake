# The install root, and the same shape in the build folder. Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS pinsh_cli RUNTIME DESTINATION bin)
install(TARGETS pinsh EXPORT pinsh RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES core/include/pinsh.h DESTINATION include)
install(DIRECTORY checks DESTINATION share/pinsh)
install(FILES lua/pinsh/doctor/report.schema.json DESTINATION share/pinsh)

# For those who write configs and checks: the config's schema, the types of a check and its probe, a helper for busted.
set(config_schema "${PROJECT_BINARY_DIR}/share/pinsh/config.schema.json")
file(GLOB_RECURSE config_sections CONFIGURE_DEPENDS lua/pinsh/config.lua)
add_custom_command(OUTPUT "${config_schema}" VERBATIM
  COMMAND "${PINSH_LUA}" "${CMAKE_CURRENT_LIST_DIR}/config_schema.lua" "${PROJECT_SOURCE_DIR}/lua" "${config_schema}"
  DEPENDS "${CMAKE_CURRENT_LIST_DIR}/config_schema.lua" ${config_sections})
add_custom_target(pinsh_config_schema ALL DEPENDS "${config_schema}")
install(FILES "${config_schema}" DESTINATION share/pinsh)
install(DIRECTORY lua/types lua/testing DESTINATION share/pinsh)

install(EXPORT pinsh NAMESPACE pinsh:: FILE pinshConfig.cmake DESTINATION lib/cmake/pinsh)
write_basic_package_version_file(pinshConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/pinshConfigVersion.cmake" DESTINATION lib/cmake/pinsh)
configure_file(core/cmake/pinsh.pc.in pinsh.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/pinsh.pc" DESTINATION lib/pkgconfig)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/pinsh")
configure_file(lua/pinsh/doctor/report.schema.json share/pinsh/report.schema.json COPYONLY)
foreach(source checks lua/types lua/testing)
  cmake_path(GET source FILENAME name)
  set(shared "${PROJECT_BINARY_DIR}/share/pinsh/${name}")
  if(CMAKE_HOST_WIN32)
    # Windows lets only an administrator make a link.
    add_custom_target(pinsh_${name} ALL VERBATIM
      COMMAND "${CMAKE_COMMAND}" -E rm -rf "${shared}"
      COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/${source}" "${shared}")
  else()
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${source}" "${shared}" SYMBOLIC)
  endif()
endforeach()
if(NOT WIN32)
  file(CREATE_LINK bin/pinsh "${PROJECT_BINARY_DIR}/pinsh" SYMBOLIC)
  # The build folder gets this machine's bash. An install does not: its user pins their own.
  find_program(PINSH_BASH bash PATHS /bin /usr/bin NO_DEFAULT_PATH REQUIRED)
  add_custom_command(TARGET pinsh_cli POST_BUILD VERBATIM
    COMMAND pinsh_cli payload pin "${PINSH_BASH}" --payload "${PROJECT_BINARY_DIR}/share/pinsh/payload")
endif()
