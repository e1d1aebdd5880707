foreach(name compressor delay every_effect filters limiter reverb)
  earshot_test(${name} SOURCES take.c)
endforeach()
