earshot_test(clips SOURCES fixture.c LIBRARIES earshot-project)
