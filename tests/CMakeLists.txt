pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# earshot_test(NAME [SOURCES more.c ...] [LIBRARIES target ...]) builds NAME.c, in the calling folder, as one test.
function(earshot_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target test_${folder}_${name})
  add_executable(${target} ${name}.c ${TEST_SOURCES})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE ${TEST_LIBRARIES} earshot PkgConfig::CMOCKA)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${folder}/${name} COMMAND ${target})
endfunction()

if(EARSHOT_TOOLS)
  file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
else()
  # These need only the runtime, and are the ones whose code differs by CPU.
  file(GLOB folders dsp/CMakeLists.txt mixer/CMakeLists.txt)
endif()
foreach(folder IN LISTS folders)
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
