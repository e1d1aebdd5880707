include("${CMAKE_CURRENT_LIST_DIR}/earshot-targets.cmake")
