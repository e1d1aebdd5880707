foreach(name mix_kernels resampler)
  earshot_test(${name} SOURCES ../effects/take.c)
endforeach()
