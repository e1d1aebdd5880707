foreach(name document fields output)
  earshot_test(${name} SOURCES ../support/scratch.c LIBRARIES earshot-project)
endforeach()
