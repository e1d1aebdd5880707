pkg_check_modules(AUDIO_FILES REQUIRED IMPORTED_TARGET GLOBAL sndfile flac libmpg123 ogg)
target_link_libraries(earshot-project PRIVATE PkgConfig::AUDIO_FILES)

target_sources(earshot-project PRIVATE attenuations.c blends.c bus_order.c buses.c clips.c container_fields.c
                                       containers.c curves.c effects.c events.c load.c names.c parameters.c paths.c
                                       project.c sections.c states.c storage.c switches.c)
target_sources(earshot-project PRIVATE audio_chunks.c audio_decode.c audio_file.c audio_flac.c audio_mp3.c audio_xiph.c
                                       clip_cache.c)

target_sources(earshot-project PRIVATE advice.c advice_actions.c advice_blends.c advice_clips.c advice_containers.c)

target_sources(earshot-project PRIVATE save_mix.c watch.c)

# For realpath() and madvise().
set_source_files_properties(advice_clips.c audio_file.c clips.c TARGET_DIRECTORY earshot-project PROPERTIES
                            COMPILE_DEFINITIONS _DEFAULT_SOURCE)
