# Reports the size of the shared runtime, LIBRARY, once STRIP has stripped it.
execute_process(COMMAND ${STRIP} -o stripped-runtime ${LIBRARY} COMMAND_ERROR_IS_FATAL ANY)
file(SIZE stripped-runtime bytes)
math(EXPR kilobytes "(${bytes} + 999) / 1000")
execute_process(COMMAND printf "%-36s %9d KB (limit 500)\n" "size of the stripped runtime" ${kilobytes})
