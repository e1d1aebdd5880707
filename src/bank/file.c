// A bank in a file. It stays open for its streams, and can be replaced on disk meanwhile.
#include "bank/storage.h"

#include "base/memory.h"

// Systems limit how much one call reads.
static size_t piece_size(size_t size) {
    enum { MOST = 1 << 30 };
    return size < MOST ? size : MOST;
}

static ear_result cannot_open(const char *path, const ear_bank_options *options, const char *cause) {
    ear_log(&options->logger, EAR_LOG_ERROR, path, "cannot open the bank: %s", cause);
    return EAR_IO_ERROR;
}

#ifdef _WIN32
#include <stdio.h>
#include <windows.h>

static size_t read_piece(void *file, uint64_t offset, void *buffer, size_t size) {
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD read;
    return ReadFile(file, buffer, (DWORD)size, &read, &place) ? read : 0;
}

static void close_file(void *file) {
    CloseHandle(file);
}

static ear_result open_file(const char *path, const ear_bank_options *options, ear_bank_reader *reader) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (length == 0)
        return cannot_open(path, options, "its path is not UTF-8");
    wchar_t *wide = ear_allocate(&options->allocator, (size_t)length, sizeof *wide);
    if (!wide)
        return EAR_OUT_OF_MEMORY;
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    HANDLE file = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    LARGE_INTEGER size;
    bool opened = file != INVALID_HANDLE_VALUE && GetFileSizeEx(file, &size);
    DWORD error = GetLastError();
    ear_release(&options->allocator, wide);
    if (opened) {
        reader->user = file;
        reader->size = (uint64_t)size.QuadPart;
        return EAR_OK;
    }
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    char cause[32];
    (void)snprintf(cause, sizeof cause, "Windows error %lu", error);
    bool missing = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND;
    return cannot_open(path, options, missing ? "No such file or directory" : cause);
}
#else
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t read_piece(void *file, uint64_t offset, void *buffer, size_t size) {
    ssize_t count;
    do
        count = pread((int)(intptr_t)file, buffer, size, (off_t)offset);
    while (count < 0 && errno == EINTR);
    return count < 0 ? 0 : (size_t)count;
}

static void close_file(void *file) {
    close((int)(intptr_t)file);
}

static ear_result open_file(const char *path, const ear_bank_options *options, ear_bank_reader *reader) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return cannot_open(path, options, strerror(errno));
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(file);
        return cannot_open(path, options, "it is not a regular file");
    }
    reader->user = (void *)(intptr_t)file;
    reader->size = (uint64_t)status.st_size;
    return EAR_OK;
}
#endif

static bool read_file(void *file, uint64_t offset, void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t count = read_piece(file, offset + done, (char *)buffer + done, piece_size(size - done));
        if (count == 0)
            return false;
        done += count;
    }
    return true;
}

ear_result ear_file_reader_open(const char *path, const ear_bank_options *options, ear_bank_reader *reader) {
    *reader = (ear_bank_reader){.read = read_file, .close = close_file};
    return open_file(path, options, reader);
}
