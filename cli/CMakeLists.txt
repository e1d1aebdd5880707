add_executable(earshot-cli main.c files.c options.c terminal.c)
set_target_properties(earshot-cli PROPERTIES OUTPUT_NAME earshot)
target_link_libraries(earshot-cli PRIVATE earshot-project earshot)

pkg_check_modules(COMMAND_LIBRARIES REQUIRED IMPORTED_TARGET sndfile libebur128 jansson)
target_sources(earshot-cli PRIVATE audio_writer.c play.c plot.c plot_svg.c render.c summary.c trace.c)
target_link_libraries(earshot-cli PRIVATE earshot-scene earshot-device PkgConfig::COMMAND_LIBRARIES)

target_sources(earshot-cli PRIVATE build.c check.c id_header.c init.c schema.c starter.c)

target_sources(earshot-cli PRIVATE live.c)
target_link_libraries(earshot-cli PRIVATE earshot-live)
