/* A file that holds one long run of bytes and a listing of them, and checks every read. It is made
 * of pages that each end in a hash of their bytes, their number and the spool's key, so damage, a
 * moved page and another archive's spool all look alike: unreadable. */
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "base/new_file.h"

struct spool {
    int handle;
    struct hash key;
    uint64_t listing_offset, listing_size;
};

/* False if there is no spool at `path` with this key. */
bool spool_open(struct spool *spool, const char *path, struct hash key);
void spool_close(struct spool *spool);
/* False if the bytes are damaged. Safe from several threads. */
bool spool_read(const struct spool *spool, uint64_t offset, uint8_t *out, size_t size);

struct spool_writer {
    struct spool spool;
    struct new_file file;
    bool keep;
    uint64_t size; /* the offset of the next byte */
    struct buffer pending;
};

/* With a NULL `path`, or one that cannot be written, the spool is a temporary file with no name. */
bool spool_writer_open(struct spool_writer *writer, const char *path, struct hash key,
                       struct error *error);
/* False once a write has failed; spool_writer_finish says why. */
bool spool_writer_add(struct spool_writer *writer, struct bytes bytes);
/* Both end the writer. */
bool spool_writer_finish(struct spool_writer *writer, struct bytes listing, struct spool *out,
                         struct error *error);
void spool_writer_abandon(struct spool_writer *writer);
