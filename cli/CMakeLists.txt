add_executable(earshot-cli main.c options.c terminal.c)
set_target_properties(earshot-cli PROPERTIES OUTPUT_NAME earshot)
target_link_libraries(earshot-cli PRIVATE earshot)

target_sources(earshot-cli PRIVATE render.c)
