// Running a command line from a test.
#pragma once

#include "support/folder.h"

/// Gives its exit status. Its output is then in `printed`, and its errors in `said`.
int shell(const char *line);
extern char printed[131072];
