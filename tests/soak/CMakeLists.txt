# ctest runs a few seconds. For a long soak: test_soak_soak SECONDS [SEED]
if(TARGET earshot-device AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
  earshot_test(soak SOURCES banks.c calls.c ../device/sound_server.c
               LIBRARIES earshot-device PkgConfig::SNDFILE)
  target_compile_definitions(test_soak_soak PRIVATE SOAK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
                                                    EARSHOT_COMMAND="$<TARGET_FILE:earshot-cli>")
  add_dependencies(test_soak_soak earshot-cli)
  foreach(project common first second)
    configure_file(${project}.yaml ${project}.yaml COPYONLY)
  endforeach()
endif()
