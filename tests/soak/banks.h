// The two versions of the soak's project, as bank files.
#pragma once

extern const char *const soak_banks[2];

/// Writes the clips, and builds both banks, in the current folder.
void soak_build_banks(void);
