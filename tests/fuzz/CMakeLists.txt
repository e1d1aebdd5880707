# earshot_fuzzer(NAME [SOURCES more.c ...] [LIBRARIES target ...]) builds NAME.c as the libFuzzer program fuzz_NAME,
# given Clang and -DEARSHOT_SANITIZE=fuzzer-no-link,address,undefined,float-cast-overflow. Other builds only compile it.
function(earshot_fuzzer name)
  cmake_parse_arguments(FUZZ "" "" "SOURCES;LIBRARIES" ${ARGN})
  if(EARSHOT_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(fuzz_${name} ${name}.c ${FUZZ_SOURCES})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.c)
  endif()
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE ${FUZZ_LIBRARIES} earshot)
endfunction()

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

earshot_fuzzer(bank SOURCES play_bank.c ../bank/fixture.c)
earshot_fuzzer(live_message LIBRARIES earshot-live PkgConfig::JANSSON)
target_compile_definitions(fuzz_live_message PRIVATE
                           EVERYTHING_BANK="${PROJECT_SOURCE_DIR}/tests/bank/version1/everything.bank")
earshot_fuzzer(project LIBRARIES earshot-project)
earshot_fuzzer(scene LIBRARIES scene-studio)
earshot_fuzzer(yaml_edit LIBRARIES earshot-project)
