// Nodes and values as YAML text.
#pragma once

#include "yaml/edit.h"

/// Text that reads back as this scalar in block and flow style alike. It is plain unless it must be `quoted` or cannot.
const char *ear_spell_scalar(reader *self, const char *text, bool quoted);

/// A node on one line, with its aliases and merges written out.
const char *ear_spell_node(reader *self, const yaml_node *node);

/// A change's value in the manner of the one that it replaces, which may be NULL: `50 ms` stays in ms, and `no` becomes
/// `yes`. It has no quotes.
const char *ear_spell_value(reader *self, const yaml_change *change, const yaml_node *old);
