pkg_check_modules(SYNTH REQUIRED IMPORTED_TARGET sndfile)
add_executable(demo-synth synth/synth.c synth/cars.c synth/commentary.c synth/surroundings.c)
target_link_libraries(demo-synth PRIVATE PkgConfig::SYNTH m)
set_target_properties(demo-synth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The project and its scene are copied beside the clips, so that the source tree stays clean.
set(race ${CMAKE_CURRENT_BINARY_DIR}/race)
configure_file(race/earshot.yaml ${race}/earshot.yaml COPYONLY)
configure_file(race/scene.yaml ${race}/scene.yaml COPYONLY)
file(MAKE_DIRECTORY ${race}/clips)
add_custom_command(OUTPUT ${race}/clips/music.wav COMMAND demo-synth DEPENDS demo-synth WORKING_DIRECTORY ${race}/clips
                   COMMENT "Synthesising the demo's clips")
add_custom_target(demo-clips ALL DEPENDS ${race}/clips/music.wav)

add_custom_target(demo USES_TERMINAL VERBATIM
                  COMMAND earshot-cli render ${race}/scene.yaml -o ${race}/race.wav --plot ${race}/race.svg
                  COMMAND earshot-cli play --if-card ${race}/scene.yaml)
add_dependencies(demo demo-clips)
