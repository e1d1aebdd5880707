foreach(name buses gates signal voices)
  earshot_test(${name} SOURCES stand.c ../effects/take.c)
endforeach()
