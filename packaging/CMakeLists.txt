# What `cmake --install` and scripts/package lay out beside the program.

# The installed program finds the engine wherever its tree is put. Left to change the run path itself, CMake would pad
# the built program's with an empty entry, which makes it load libraries from the current directory.
set_target_properties(spanfold PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${SPANFOLD_ENGINE_DIRECTORY})
install(TARGETS spanfold DESTINATION bin)
install(CODE [[file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/spanfold" NEW_RPATH "$ORIGIN/../lib/spanfold")]])
install(FILES ${SPANFOLD_ENGINE_DIRECTORY}/libchdb.so DESTINATION lib/spanfold)

set(notices ${CMAKE_CURRENT_BINARY_DIR}/THIRD-PARTY-NOTICES)
add_custom_command(
  OUTPUT ${notices}
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/notices.js ${notices}
  DEPENDS notices.js ${PROJECT_SOURCE_DIR}/package-lock.json ${PROJECT_SOURCE_DIR}/web/package-lock.json
  COMMENT "Collecting third-party notices"
  VERBATIM)
add_custom_target(notices ALL DEPENDS ${notices})
install(FILES ${notices} TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)

# Only the .deb has the service, whose paths are fixed.
install(FILES spanfold.service DESTINATION lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)
install(FILES spanfold.yaml DESTINATION /etc/spanfold COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Spanfold project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explorer for OpenTelemetry traces, errors and engineering activity")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A server with its own store and pages, and the commands that work with it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, tzdata")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA CONFIGURE_DEPENDS debian/*)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
