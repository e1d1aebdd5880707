earshot_test(clips SOURCES fixture.c LIBRARIES earshot-project)
earshot_test(validation SOURCES fixture.c ../fuzz/play_bank.c)
earshot_test(version1)
set_source_files_properties(validation.c version1.c PROPERTIES
                            COMPILE_DEFINITIONS VERSION1_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/version1")
