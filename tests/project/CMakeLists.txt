pkg_check_modules(TEST_FILES REQUIRED IMPORTED_TARGET sndfile flac ogg jansson)
add_library(project-fixture STATIC fixture.c)
target_link_libraries(project-fixture PUBLIC earshot-project test_folder PkgConfig::TEST_FILES)
target_compile_definitions(project-fixture PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

foreach(name advice audio_files commands definitions errors files limits out_of_memory version1)
  earshot_test(${name} LIBRARIES project-fixture)
endforeach()
target_link_options(test_project_out_of_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
add_dependencies(test_project_commands earshot-cli)
target_compile_definitions(test_project_commands PRIVATE EARSHOT_PATH="$<TARGET_FILE:earshot-cli>"
                                                         C_COMPILER="${CMAKE_C_COMPILER}")
