# `make bench` runs every benchmark; `make bench BENCH=flat` runs those whose names hold the word.
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(OPENAL REQUIRED openal)

add_library(bench_harness STATIC EXCLUDE_FROM_ALL harness.c openal.c)
target_include_directories(bench_harness PUBLIC ${OPENAL_INCLUDE_DIRS})
# By its path, since by name the loader would give back whichever OpenAL it has already.
list(GET OPENAL_LINK_LIBRARIES 0 openal_path)
target_compile_definitions(bench_harness PRIVATE SYSTEM_OPENAL_PATH="${openal_path}")
target_link_libraries(bench_harness PUBLIC earshot-project PkgConfig::SNDFILE ${CMAKE_DL_LIBS})

add_custom_target(bench-programs)

# earshot_bench(NAME [SOURCES more.c ...] [LIBRARIES target ...]) builds NAME.c as the program bench_NAME.
macro(earshot_bench name)
  cmake_parse_arguments(BENCH "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.c ${BENCH_SOURCES})
  target_link_libraries(bench_${name} PRIVATE ${BENCH_LIBRARIES} bench_harness)
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  list(APPEND bench_commands COMMAND bench_${name})
  add_dependencies(bench-programs bench_${name})
endmacro()

earshot_bench(calls)
earshot_bench(crowds)
earshot_bench(voices SOURCES voices_earshot.c voices_live.c voices_openal.c LIBRARIES earshot-live ${CIVETWEB_LIBRARY})
earshot_bench(project)
earshot_bench(bank)
if(EARSHOT_SHARED)
  list(APPEND bench_commands
       COMMAND ${CMAKE_COMMAND} -DSTRIP=${CMAKE_STRIP} -DLIBRARY=$<TARGET_FILE:earshot-shared>
               -P ${CMAKE_CURRENT_SOURCE_DIR}/size.cmake
       ${csharp_bench_commands})
endif()
earshot_bench(effects)
earshot_bench(streams)
target_compile_definitions(bench_streams PRIVATE EARSHOT_COMMAND="$<TARGET_FILE:earshot-cli>")
add_dependencies(bench_streams earshot-cli)

add_custom_target(bench ${bench_commands} USES_TERMINAL)
if(EARSHOT_SHARED)
  add_dependencies(bench earshot-shared)
endif()
