target_sources(earshot PRIVATE bank.c decoder.c file.c format.c storage.c validate.c validate_fields.c)

if(EARSHOT_VORBIS)
  pkg_check_modules(VORBISFILE REQUIRED IMPORTED_TARGET GLOBAL vorbisfile)
  target_link_libraries(earshot PRIVATE PkgConfig::VORBISFILE)
  set_source_files_properties(decoder.c TARGET_DIRECTORY earshot PROPERTIES COMPILE_DEFINITIONS EAR_VORBIS)
endif()
