if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
  earshot_test(playback RETRY SOURCES sound_server.c LIBRARIES earshot-device earshot-project test_folder PkgConfig::SDL2)
endif()
