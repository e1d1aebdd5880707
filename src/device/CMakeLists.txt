pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
add_library(earshot-device STATIC card.c device.c)
target_link_libraries(earshot-device PUBLIC earshot PRIVATE PkgConfig::SDL2)
