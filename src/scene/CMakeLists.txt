add_library(earshot-scene STATIC keys.c names.c player.c read.c script.c stage.c steps.c verbs.c)
target_link_libraries(earshot-scene PUBLIC earshot-project earshot)
