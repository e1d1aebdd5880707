earshot_test(pieces)

pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
add_library(test_rig STATIC game.c rig.c)
target_link_libraries(test_rig PUBLIC test_folder earshot-project PRIVATE PkgConfig::SNDFILE)

foreach(name actions buses containers emitters estimates faults notifications parameters posts random_calls reload
             sequences sounds space states voices)
  earshot_test(${name} LIBRARIES test_rig)
endforeach()
