/* The MCOZ block that wraps a pack's index and its compressed entries: a header, then "MCOZ" again
 * and an LZO1X stream, those two perhaps under XTEA. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#define EXTRACT_IT_FIRST "extract it first, and list the folder as a source"

struct mcoz_key {
    const uint32_t *words;
    const char *name; /* in the manifest's "keys" */
    bool stock;
};

bool mcoz_is_block(struct bytes bytes);

/* The content, with a NUL after it. More than `limit` bytes are refused before any allocation. */
bool mcoz_decode(struct bytes block, struct mcoz_key key, uint64_t limit, struct arena *arena,
                 struct bytes *out, struct error *error);
/* With a NULL key the block is not encrypted. */
struct bytes mcoz_encode(struct bytes content, const uint32_t *key, struct arena *arena);
