# The target csharp-test, and the commands that `bench` runs. Both need Mono, so neither is part of a plain build.
if(NOT EARSHOT_SHARED)
  return()
endif()

# Sets `variable` to commands that compile the binding with the program in `folder`, and run that.
function(earshot_csharp_commands variable folder)
  file(GLOB sources CONFIGURE_DEPENDS Earshot/*.cs ${folder}/*.cs)
  set(${variable}
      COMMAND mcs -unsafe -optimize -warn:4 -warnaserror -out:csharp-${folder}.exe ${sources}
      COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:earshot-shared> mono csharp-${folder}.exe ${ARGN}
      PARENT_SCOPE)
endfunction()

earshot_csharp_commands(test_commands tests ${PROJECT_SOURCE_DIR} ${CMAKE_C_COMPILER})
add_custom_target(csharp-test ${test_commands} DEPENDS earshot-shared USES_TERMINAL)

earshot_csharp_commands(commands bench ${PROJECT_SOURCE_DIR}/tests/bank/version1/everything.bank)
set(csharp_bench_commands ${commands} PARENT_SCOPE)
