#include <earshot/base.h>

// 64-bit FNV-1a. Banks and generated headers hold these values, so the function can never change.
ear_id ear_id_of(const char *name) {
    if (!name || !*name)
        return 0;
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        hash = (hash ^ (uint64_t)(*c >= 'A' && *c <= 'Z' ? *c + ('a' - 'A') : *c)) * UINT64_C(0x100000001b3);
    return hash ? hash : 1;
}
