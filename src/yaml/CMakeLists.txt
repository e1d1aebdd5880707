pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
target_sources(earshot-project PRIVATE diagnostics.c document.c fields.c numbers.c output.c parse.c quote.c reader.c
                                       suggest.c syntax_errors.c values.c)
target_link_libraries(earshot-project PRIVATE PkgConfig::YAML)
target_sources(earshot-project PRIVATE edit.c spell.c)
