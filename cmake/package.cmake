# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)

set(manual ${CMAKE_BINARY_DIR}/splitpin.1)
add_custom_command(OUTPUT ${manual}.gz
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:splitpin> -DVERSION=${PROJECT_VERSION} -DOUTPUT=${manual}
        -P ${PROJECT_SOURCE_DIR}/cmake/manual.cmake
    COMMAND gzip -9nf ${manual}
    DEPENDS splitpin cmake/manual.cmake docs/splitpin.1.in)
add_custom_target(manual ALL DEPENDS ${manual}.gz)

install(TARGETS splitpin)
install(FILES ${manual}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN "*.in" EXCLUDE)
install(DIRECTORY api DESTINATION ${CMAKE_INSTALL_DATADIR}/splitpin)
install(DIRECTORY schema/json DESTINATION ${CMAKE_INSTALL_DATADIR}/splitpin/schema)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Splitpin maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A daemon that poses rigs from drag events, with an editor for the browser, and\ncommands that tell when Unity and Aseprite clips land.")
include(CPack)
