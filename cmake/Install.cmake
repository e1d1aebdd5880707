# `cmake --install` and `cpack`.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/earshot)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE pc_include_from_lib)

foreach(library IN LISTS earshot_libraries)
  earshot_dependencies(${library} ours system)
  # The installed package names the system's libraries by their flags, so a game that finds it needs only those behind
  # the targets that it links.
  get_property(in_tree TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM in_tree REPLACE "^(.*(PkgConfig|Threads)::.*)$" "$<BUILD_INTERFACE:\\1>")
  list(TRANSFORM system REPLACE ".+" "$<INSTALL_INTERFACE:\\0>" OUTPUT_VARIABLE installed)
  set_property(TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES ${in_tree} ${installed})
  install(TARGETS ${library} EXPORT earshot)
  if(EARSHOT_SHARED)
    install(TARGETS ${library}-shared EXPORT earshot)
  endif()

  list(JOIN ours " " pc_requires)
  list(JOIN system " " pc_system)
  configure_file(cmake/library.pc.in package/${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

install(DIRECTORY include/earshot TYPE INCLUDE)
install(EXPORT earshot NAMESPACE earshot:: FILE earshot-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(package/earshot-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/earshot-config.cmake ${PROJECT_BINARY_DIR}/package/earshot-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY bindings/csharp/Earshot DESTINATION ${CMAKE_INSTALL_DATADIR}/earshot/csharp)
if(EARSHOT_TOOLS)
  install(TARGETS earshot-cli)
  set(template ${PROJECT_SOURCE_DIR}/cli/earshot.1.in)
  add_custom_command(OUTPUT earshot.1 DEPENDS earshot-cli ${template} cmake/ManPage.cmake
                     COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:earshot-cli> -DVERSION=${PROJECT_VERSION}
                             -DTEMPLATE=${template} -DOUTPUT=earshot.1 -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake)
  add_custom_target(earshot-man ALL DEPENDS earshot.1)
  add_dependencies(earshot-products earshot-man)
  install(FILES ${PROJECT_BINARY_DIR}/earshot.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(DIRECTORY docs/ TYPE DOC)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT Earshot)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION sound)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The runtime and tool libraries, their headers and the earshot command.")
  include(CPack)
endif()
