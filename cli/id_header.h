// A project's names as C constants.
#pragma once

#include "project/project.h"

#include <stdio.h>

/// Needs ear_reader_run() on the project's reader.
void write_id_header(project *source, FILE *stream);
