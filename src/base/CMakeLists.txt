target_sources(earshot PRIVATE effect_types.c id.c id_map.c log.c memory.c pool.c result.c thread.c)
set_source_files_properties(result.c TARGET_DIRECTORY earshot PROPERTIES
                            COMPILE_DEFINITIONS EAR_VERSION_TEXT="${PROJECT_VERSION}")
