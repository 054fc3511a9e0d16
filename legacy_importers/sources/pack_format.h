/* One legacy pack (EterPack): the index in NAME.eix, and the entries in NAME.epk. Everything here
 * takes bytes and is safe from any thread. Messages give the cause; the caller adds the file. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "legacy_importers/sources/pack_keys.h"

#define PACK_INDEX_SUFFIX ".eix"
#define PACK_DATA_SUFFIX ".epk"
#define PACK_DIALECT_SUFFIX ".pck"
#define PACK_SUFFIX_LENGTH 4

enum pack_type {
    PACK_STORED = 0,
    PACK_LZO = 1,
    PACK_LZO_XTEA = 2,
};

struct pack_entry {
    const char *name;        /* as the pack spells it, such as "d:/ymir work/x.dds" */
    uint32_t position, size; /* of the stored bytes in the .epk; not yet checked against it */
    uint32_t crc;            /* of the stored bytes */
    uint32_t name_crc;
    uint8_t type; /* an enum pack_type, or another dialect's */
};

struct pack_index {
    LIST_OF(struct pack_entry); /* in the index's order, without the free ones */
    bool wrapped;               /* it was an MCOZ block */
};

/* Reads a plain or MCOZ index. `out` does not point into `bytes`. */
bool pack_index_parse(struct bytes bytes, struct pack_keys keys, struct arena *arena,
                      struct pack_index *out, struct error *error);
/* A plain index as an encrypted MCOZ block. */
struct bytes pack_index_wrap(struct bytes plain, struct pack_keys keys, struct arena *arena);
/* Changes the type in a plain index's record. */
void pack_index_set_type(uint8_t *plain, size_t record, uint8_t type);

/* The file that an entry's stored bytes hold, with a NUL after it. */
bool pack_entry_decode(const struct pack_entry *entry, struct bytes stored, struct pack_keys keys,
                       struct arena *arena, struct bytes *out, struct error *error);
/* The bytes to store for a file; for PACK_STORED, `file` itself. */
struct bytes pack_entry_encode(struct bytes file, enum pack_type type, struct pack_keys keys,
                               struct arena *arena);
