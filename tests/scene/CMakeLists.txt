pkg_check_modules(STUDIO REQUIRED IMPORTED_TARGET sndfile)
add_library(scene-studio STATIC studio.c)
target_compile_definitions(scene-studio PUBLIC STORED_SCENES="${CMAKE_CURRENT_SOURCE_DIR}/version1")
target_link_libraries(scene-studio PUBLIC earshot-scene test_folder PkgConfig::STUDIO)

earshot_test(reading LIBRARIES scene-studio)
earshot_test(playing LIBRARIES scene-studio)
earshot_test(capture SOURCES game.c LIBRARIES scene-studio)
