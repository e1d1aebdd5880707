// Between the files of src/yaml.
#pragma once

#include "yaml/document.h"

#include <yaml.h>

const yaml_node *ear_yaml_parse_file(reader *self, yaml_file *file);

/// Records why libyaml gave up, in terms of what its user probably did.
void ear_yaml_explain_failure(reader *self, const yaml_file *file, const yaml_parser_t *parser);
