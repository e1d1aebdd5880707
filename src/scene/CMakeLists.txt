if(NOT EXISTS ${PROJECT_SOURCE_DIR}/src/control/CMakeLists.txt OR NOT EXISTS ${PROJECT_SOURCE_DIR}/src/project/CMakeLists.txt)
  return()
endif()
add_library(earshot-scene STATIC capture.c capture_file.c keys.c names.c player.c read.c script.c spell.c stage.c
                                 steps.c verbs.c)
target_link_libraries(earshot-scene PUBLIC earshot-project earshot)
