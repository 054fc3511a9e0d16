/* What a source may hold. Each is far above real data, and is stated in docs/sources.md. */
#pragma once

#include <stdint.h>

/* One file, once unpacked. A larger one is listed, and fails when it is read. */
#define SOURCE_MAX_FILE_BYTES (UINT64_C(256) << 20)
#define SOURCE_MAX_FILES 2000000U
#define SOURCE_MAX_PATH_BYTES 1024U
#define SOURCE_MAX_DEPTH 64U
#define SOURCE_MAX_FOLDER_LINKS 10000U

/* Positions in a pack are signed 32-bit numbers. */
#define PACK_MAX_DATA_BYTES UINT64_C(0x7FFFFFFF)
#define PACK_MAX_ENTRIES 500000U

/* An archive may unpack to this many bytes, plus so many times its own size. */
#define ARCHIVE_BASE_BYTES (UINT64_C(2) << 30)
#define ARCHIVE_MAX_RATIO 100U
/* All the names in an archive together. */
#define ARCHIVE_MAX_NAME_BYTES (UINT64_C(128) << 20)
