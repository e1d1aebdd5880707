foreach(name document fields output)
  earshot_test(${name} LIBRARIES earshot-project test_folder)
endforeach()
