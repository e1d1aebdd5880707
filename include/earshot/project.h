/// Loading a YAML project, while a game is in development. Link libearshot-project.
#ifndef EARSHOT_PROJECT_H
#define EARSHOT_PROJECT_H

#include <earshot/bank.h>

/// Compiles the project at a UTF-8 path into a bank in memory; a path that holds a bank is just opened. The log gets
/// every error found, each as "FILE:LINE:COLUMN: error: WHAT". The bank's memory comes from the options' allocator, and
/// the compiler's own from malloc. It may decode clips on several threads, which end before it returns.
///
/// On failure `*bank` is NULL, and the result is EAR_IO_ERROR if the file cannot be read, EAR_UNSUPPORTED if its format
/// is newer than this library, and EAR_BAD_DATA if anything in the project is wrong.
EAR_API ear_result ear_project_load(const char *path, const ear_bank_options *options, ear_bank **bank);

#endif
