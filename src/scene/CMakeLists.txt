add_library(earshot-scene STATIC capture.c capture_file.c keys.c names.c player.c read.c script.c spell.c stage.c
                                 steps.c verbs.c)
target_link_libraries(earshot-scene PUBLIC earshot-project earshot)
