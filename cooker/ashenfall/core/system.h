/* All that the library asks of the operating system. */
#pragma once

#include <ashenfall.h>

/* Maps a whole file for reading. An empty file gives a size of 0; AF_ABSENT if there is none. */
af_result afi_map_file(const char *path, af_bytes *out);
/* Accepts zeroed bytes. */
void afi_unmap_file(af_bytes mapping);

/* Writes a temporary file beside `path`, flushes it to disk and renames it into place, so that
 * `path` holds either its old bytes or all the new ones. */
af_result afi_replace_file(const char *path, af_bytes bytes);
