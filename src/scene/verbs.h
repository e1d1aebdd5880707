// How each call of the API is spelled as a step. Reading a scene and writing a capture use the one table.
#pragma once

#include <earshot/earshot.h>

#include "yaml/fields.h"

/// Starts a further YAML document of steps. A long capture is read one such part at a time, in bounded memory.
#define SCENE_PART_MARKER "--- # more steps"

/// Stands for an id whose name is not known, with 16 hexadecimal digits after it. No name can look like it.
#define RAW_ID_PREFIX "id."

enum {
    SCENE_MAX_BYTES = 1 << 30,
    SCENE_MAX_STEPS = 10000000, ///< Each repeat counts.
    SCENE_MAX_SECONDS = 1000000,
    SCENE_MAX_RELOADS = 16, ///< Different projects that `reload` steps name.
};

/// One call with all its arguments. In a script, a handle's `slot` is the number of its name, from 1.
typedef struct scene_call {
    ear_call call;
    uint32_t given; ///< A bit for each of its form's keys that the step has.
    bool more;      ///< Another call of the same step follows.
    ear_post_options post;
} scene_call;

typedef enum key_type {
    KEY_NUMBER,    ///< A float or a double.
    KEY_SECONDS,   ///< The same, and not negative.
    KEY_VALUE,     ///< A number in the unit of the call's parameter or effect property.
    KEY_INTEGER,   ///< A uint32_t.
    KEY_SEED,      ///< A number, or `none`.
    KEY_BOOLEAN,   ///< The call's `flag`.
    KEY_TRIGGER,   ///< A boolean that says whether the call is made.
    KEY_KEYWORD,   ///< An enum.
    KEY_VECTOR,    ///< An ear_vector.
    KEY_SCALE,     ///< A vector, or one number for all three.
    KEY_VELOCITY,  ///< A vector, or `measured`.
    KEY_SLEW,      ///< `{up, down}`, for the ear_slew_mode in `variant`.
    KEY_PLACE,     ///< A post's vector, for the ear_placement in `variant`.
    KEY_POINTS,    ///< Names to offsets: a call for each.
    KEY_POSITIONS, ///< A post's list of vectors.
    KEY_VALUES,    ///< A post's parameters and switches.
    KEY_ID,        ///< A name of one of the ear_kind bits in `variant`; with no bits, any name.
    KEY_HANDLE,    ///< A sound's or an emitter's name, as the ear_scope_kind in `variant` says.
    KEY_SCOPE,     ///< Either.
    KEY_FADING,    ///< A sound's name as a scope, or `none`.
    KEY_LISTENER,  ///< A listener's name or number.
    KEY_ALL,       ///< The word `all`.
    KEY_PROJECT,   ///< A path.
} key_type;

typedef struct verb_key {
    const char *name;
    key_type type;
    uint32_t offset, size; ///< In scene_call.
    bool optional;
    double fallback; ///< For an optional number.
    quantity allowed;
    uint32_t variant;
    const char *const *keywords;
} verb_key;

/// One way to write one call.
typedef struct verb_form {
    ear_call_kind kind;
    const verb_key *keys; ///< The verb first, and last a key with no name.
    bool flag;            ///< The call's `flag`, where the verb decides it.
    /// Its verb takes the keys of any number of forms at once. Otherwise the first form that fits is the step's.
    bool combines;
} verb_form;

/// The forms of a verb are next to each other, with the more particular first. A form with no keys ends the table.
extern const verb_form ear_verb_forms[];

/// Whether a step has a key, by its place in the form.
static inline bool key_given(const scene_call *self, unsigned key) {
    return (self->given >> key & 1) != 0;
}
