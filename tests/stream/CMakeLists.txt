earshot_test(cursor SOURCES source.c)
earshot_test(voices SOURCES source.c)
