#include <earshot/base.h>

const char *ear_result_text(ear_result result) {
    switch (result) {
    case EAR_OK:
        return "ok";
    case EAR_STALE:
        return "the handle is null or stale";
    case EAR_UNKNOWN_ID:
        return "the id names nothing of that kind";
    case EAR_INVALID:
        return "an argument is not finite or is out of range";
    case EAR_IGNORED:
        return "the engine works that value out itself";
    case EAR_OUT_OF_MEMORY:
        return "out of memory";
    case EAR_IO_ERROR:
        return "a file or device failed";
    case EAR_BAD_DATA:
        return "the data is damaged or wrong";
    case EAR_UNSUPPORTED:
        return "not supported by this build or CPU";
    }
    return "unknown result";
}

const char *ear_version(void) {
    return EAR_VERSION_TEXT;
}
