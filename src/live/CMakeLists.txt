pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
find_path(CIVETWEB_INCLUDE_DIR civetweb.h REQUIRED)

file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
add_custom_command(OUTPUT page.c DEPENDS embed.cmake ${page_files} VERBATIM
                   COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page.c
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

add_library(earshot-live STATIC edits.c journal.c lists.c messages.c reports.c reset.c server.c session.c
                                ${CMAKE_CURRENT_BINARY_DIR}/page.c)
target_include_directories(earshot-live SYSTEM PRIVATE ${CIVETWEB_INCLUDE_DIR})
target_link_libraries(earshot-live PUBLIC earshot PRIVATE earshot-project PkgConfig::JANSSON ${CIVETWEB_LIBRARY})
