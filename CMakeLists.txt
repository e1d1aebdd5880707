cmake_minimum_required(VERSION 3.20)
project(earshot VERSION 0.1.0 DESCRIPTION "Game-audio middleware in C" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -ffp-contract=off
                    -fno-math-errno)
add_compile_definitions(_POSIX_C_SOURCE=200809L)
include_directories(include src)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
enable_testing()

add_library(earshot STATIC)
target_link_libraries(earshot PUBLIC Threads::Threads m)

foreach(folder src/base src/dsp src/bank src/mixer src/control src/yaml src/project src/scene src/device src/live
               cli examples bench tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
