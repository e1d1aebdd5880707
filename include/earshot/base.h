/// Types that every part of the API shares: results, ids, handles and hooks.
///
/// Any thread may call any function unless its comment says otherwise. Units are seconds, dB, cents, Hz and metres.
/// Every options struct works when it is all zeros or NULL; leave its `reserved` field zero, so that a compiled game
/// keeps working when the struct gains fields.
#ifndef EARSHOT_BASE_H
#define EARSHOT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(EAR_EXPORTING)
#define EAR_VISIBLE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define EAR_VISIBLE __attribute__((visibility("default")))
#else
#define EAR_VISIBLE
#endif

#ifdef __cplusplus
#define EAR_API extern "C" EAR_VISIBLE
#else
#define EAR_API EAR_VISIBLE
#endif

/// What a call did. A call that returns anything but EAR_OK has changed nothing.
typedef enum ear_result {
    EAR_OK = 0,
    EAR_STALE,         ///< A handle is null, or its sound has ended or its emitter is destroyed.
    EAR_UNKNOWN_ID,    ///< An id is null, or names nothing of that kind.
    EAR_INVALID,       ///< An argument is not finite, out of its range or degenerate.
    EAR_IGNORED,       ///< The engine works this value out itself: a built-in parameter or a driven switch.
    EAR_OUT_OF_MEMORY, ///< The allocator returned NULL.
    EAR_IO_ERROR,      ///< A file or a device could not be opened, read or written.
    EAR_BAD_DATA,      ///< A bank, project or scene is damaged or wrong. The log says where and why.
    EAR_UNSUPPORTED,   ///< This build or CPU cannot do it, or a file's format is newer than this library.
} ear_result;

/// A few words for a result, in static storage.
EAR_API const char *ear_result_text(ear_result result);

/// The library's version, as "MAJOR.MINOR.PATCH".
EAR_API const char *ear_version(void);

/// Stands for a name in a project. It depends on the name alone, so it outlives rebuilds and reloads. Zero is null.
typedef uint64_t ear_id;

/// The id of a name, whatever its ASCII letter case, or zero for NULL or "". Unlike ear_find(), it checks nothing.
EAR_API ear_id ear_id_of(const char *name);

/// One running audio world. A process may have any number.
typedef struct ear_engine ear_engine;

/// A project's definitions and audio, immutable once opened.
typedef struct ear_bank ear_bank;

/// Everything that one post starts. All zeros is null. The handle goes stale when the sound finishes.
typedef struct ear_sound {
    uint32_t slot, generation;
} ear_sound;

/// A thing in the game that makes sounds and holds values for them. All zeros is null.
typedef struct ear_emitter {
    uint32_t slot, generation;
} ear_emitter;

typedef struct ear_vector {
    float x, y, z;
} ear_vector;

/// Where memory comes from; all zeros means calloc and free. `allocate` returns memory aligned as malloc's is, or NULL.
/// Both may be called from any thread but the one that calls ear_mix().
typedef struct ear_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} ear_allocator;

typedef enum ear_log_level { EAR_LOG_ERROR, EAR_LOG_WARNING, EAR_LOG_INFO } ear_log_level;

/// Where messages go; all zeros means standard error. A message is one whole line with no newline, and already holds
/// its place and its "error:" or "warning:". `write` is never called by ear_mix(), and must not call the engine.
typedef struct ear_logger {
    void (*write)(void *user, ear_log_level level, const char *message);
    void *user;
} ear_logger;

/// The shape of a fade from silence to full level: sine, straight line or smoothstep.
typedef enum ear_shape { EAR_SHAPE_EQUAL_POWER, EAR_SHAPE_LINEAR, EAR_SHAPE_S_CURVE } ear_shape;

/// A set of mixer kernels.
typedef enum ear_simd {
    EAR_SIMD_BEST, ///< The fastest that this CPU runs.
    EAR_SIMD_SCALAR,
    EAR_SIMD_SSE2,
    EAR_SIMD_AVX2,
    EAR_SIMD_AVX512,
    EAR_SIMD_NEON,
} ear_simd;

#endif
