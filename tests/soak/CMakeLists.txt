if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
  earshot_test(soak SOURCES banks.c calls.c ../device/sound_server.c
               LIBRARIES earshot-device test_folder PkgConfig::SNDFILE)
  target_compile_definitions(test_soak_soak PRIVATE SOAK_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                                                    EARSHOT_COMMAND="$<TARGET_FILE:earshot-cli>")
  add_dependencies(test_soak_soak earshot-cli)
endif()
