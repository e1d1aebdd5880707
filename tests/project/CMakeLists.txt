pkg_check_modules(TEST_FILES REQUIRED IMPORTED_TARGET sndfile ogg jansson)
add_library(project-fixture STATIC fixture.c ../support/scratch.c)
target_include_directories(project-fixture PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(project-fixture PUBLIC earshot-project PkgConfig::TEST_FILES PkgConfig::CMOCKA)
target_compile_definitions(project-fixture PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

foreach(name advice audio_files commands definitions errors files limits version1)
  earshot_test(${name} LIBRARIES project-fixture)
endforeach()
add_dependencies(test_project_commands earshot-cli)
target_compile_definitions(test_project_commands PRIVATE EARSHOT_PATH="$<TARGET_FILE:earshot-cli>"
                                                         C_COMPILER="${CMAKE_C_COMPILER}")
