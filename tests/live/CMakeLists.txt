pkg_check_modules(LIVE_TESTS REQUIRED IMPORTED_TARGET jansson sndfile)

earshot_test(yaml_edit LIBRARIES earshot-project)
foreach(name messages save_mix watch)
  earshot_test(${name} SOURCES studio.c LIBRARIES earshot-live earshot-project test_folder PkgConfig::LIVE_TESTS)
endforeach()
