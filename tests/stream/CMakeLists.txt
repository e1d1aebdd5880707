earshot_test(cursor SOURCES source.c)
