/* Writing an archive. Times, owners and modes are fixed, so the same calls give the same bytes with
 * the same libarchive. */
#pragma once

#include "base/error.h"

/* The end of `path` picks the format: .zip, .7z, .tar, .tar.gz, .tar.xz or .tar.zst. NULL on
 * failure; otherwise end with archive_writer_commit or archive_writer_abandon. */
struct archive_writer *archive_writer_open(const char *path, struct error *error);
/* A failure is reported by archive_writer_commit. */
void archive_writer_add(struct archive_writer *writer, const char *name, struct bytes bytes);
/* Both free the writer. The file appears by rename. */
bool archive_writer_commit(struct archive_writer *writer, struct error *error);
void archive_writer_abandon(struct archive_writer *writer);
