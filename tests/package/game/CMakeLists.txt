# A game outside the checkout. It takes Earshot from EARSHOT_REPOSITORY if that is set, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(EARSHOT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(earshot GIT_REPOSITORY ${EARSHOT_REPOSITORY} GIT_TAG ${EARSHOT_COMMIT})
  FetchContent_MakeAvailable(earshot)
else()
  find_package(earshot 0.1 REQUIRED)
  add_executable(game-shared game.c)
  target_link_libraries(game-shared PRIVATE earshot::earshot-shared)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE earshot::earshot)

if(TARGET earshot::project)
  add_executable(tools tools.c)
  target_link_libraries(tools PRIVATE earshot::live earshot::scene earshot::device)
  add_executable(tools-shared tools.c)
  target_link_libraries(tools-shared PRIVATE earshot::live-shared earshot::scene-shared earshot::device-shared)
endif()
