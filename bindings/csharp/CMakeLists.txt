# The targets csharp-test and csharp-bench, which need Mono. Neither is part of a plain build.
file(GLOB binding CONFIGURE_DEPENDS Earshot/*.cs)

function(earshot_csharp_target name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cs)
  add_custom_target(${name}
    COMMAND mcs -unsafe -optimize -warn:4 -warnaserror -out:${name}.exe ${binding} ${sources}
    COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:earshot-shared> mono ${name}.exe ${ARGN}
    USES_TERMINAL VERBATIM)
  add_dependencies(${name} earshot-shared)
endfunction()

earshot_csharp_target(csharp-test tests ${PROJECT_SOURCE_DIR} ${CMAKE_C_COMPILER})
earshot_csharp_target(csharp-bench bench ${PROJECT_SOURCE_DIR}/tests/bank/version1/everything.bank)
