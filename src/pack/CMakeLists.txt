pkg_check_modules(VORBISENC REQUIRED IMPORTED_TARGET GLOBAL vorbisenc vorbis ogg)

add_library(earshot-project STATIC pack.c vorbis.c)
target_link_libraries(earshot-project PUBLIC earshot PRIVATE PkgConfig::VORBISENC)
