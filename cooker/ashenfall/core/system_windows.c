#include "system.h"

#ifdef _WIN32

#include "common.h"

#include <errno.h>
#include <wchar.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum {
    TEMPORARY_SUFFIX_CHARS = 40
};

/* Sets errno from the call that just failed. */
static af_result failure(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        errno = EACCES;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_NOT_ENOUGH_MEMORY:
        return AF_NO_MEMORY;
    default:
        errno = EIO;
    }
    return AF_IO_ERROR;
}

/* Leaves room for a temporary file's suffix. */
static af_result widen(const char *path, wchar_t **out)
{
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (length <= 0)
        return AF_INVALID_ARGUMENT;
    *out = calloc((size_t)length + TEMPORARY_SUFFIX_CHARS, sizeof(wchar_t));
    if (!*out)
        return AF_NO_MEMORY;
    MultiByteToWideChar(CP_UTF8, 0, path, -1, *out, length);
    return AF_OK;
}

static af_result map_handle(HANDLE file, af_bytes *out)
{
    LARGE_INTEGER size;
    if (!GetFileSizeEx(file, &size))
        return failure();
    if (size.QuadPart > AF_MAX_FILE_BYTES)
        return AF_TOO_LARGE;
    if (size.QuadPart == 0) {
        *out = (af_bytes){(const uint8_t *)"", 0};
        return AF_OK;
    }
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return failure();
    const void *data = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
    af_result result = data ? AF_OK : failure();
    CloseHandle(mapping);
    if (data)
        *out = (af_bytes){data, (size_t)size.QuadPart};
    return result;
}

af_result afi_map_file(const char *path, af_bytes *out)
{
    wchar_t *name;
    TRY(widen(path, &name));
    HANDLE file = CreateFileW(name, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    af_result result = file == INVALID_HANDLE_VALUE ? failure() : map_handle(file, out);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    free(name);
    return result == AF_IO_ERROR && errno == ENOENT ? AF_ABSENT : result;
}

void afi_unmap_file(af_bytes mapping)
{
    if (mapping.size)
        UnmapViewOfFile(mapping.data);
}

static af_result replace_through(const wchar_t *name, const wchar_t *temporary, af_bytes bytes)
{
    HANDLE file =
        CreateFileW(temporary, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return failure();
    DWORD written = 0;
    bool complete = WriteFile(file, bytes.data, (DWORD)bytes.size, &written, NULL) &&
                    written == bytes.size && FlushFileBuffers(file);
    af_result result = complete ? AF_OK : failure();
    CloseHandle(file);
    if (complete &&
        !MoveFileExW(temporary, name, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        result = failure();
    if (result != AF_OK)
        DeleteFileW(temporary);
    return result;
}

af_result afi_replace_file(const char *path, af_bytes bytes)
{
    wchar_t *name = NULL, *temporary = NULL;
    af_result result = widen(path, &name);
    if (result == AF_OK)
        result = widen(path, &temporary);
    if (result == AF_OK) {
        swprintf(temporary + wcslen(temporary), TEMPORARY_SUFFIX_CHARS, L".%lu-%lu.tmp",
                 GetCurrentProcessId(), GetCurrentThreadId());
        result = replace_through(name, temporary, bytes);
    }
    free(temporary);
    free(name);
    return result;
}

#endif
