#include "base/hash.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#ifdef __clang_analyzer__
#undef XXH_INLINE_ALL
#endif
#include <xxhash.h>

static struct hash from_xxh(XXH128_hash_t hash)
{
    return (struct hash){hash.low64, hash.high64};
}

struct hash hash_bytes(struct bytes bytes)
{
    return from_xxh(XXH3_128bits(bytes.data, bytes.size));
}

struct hash hash_string(const char *text)
{
    return hash_bytes(bytes_of_string(text));
}

struct hash hash_add(struct hash so_far, const void *data, size_t size)
{
    struct hash pair[2] = {so_far, hash_bytes(bytes_of(data, size))};
    return hash_bytes(bytes_of(pair, sizeof pair));
}

struct hash hash_add_string(struct hash so_far, const char *text)
{
    return hash_add(so_far, text, strlen(text));
}

struct hash_text hash_to_text(struct hash hash)
{
    struct hash_text text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return text;
}

struct hasher *hasher_start(void)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        out_of_memory();
    XXH3_128bits_reset(state);
    return (struct hasher *)state;
}

void hasher_add(struct hasher *hasher, struct bytes bytes)
{
    XXH3_128bits_update((XXH3_state_t *)hasher, bytes.data, bytes.size);
}

struct hash hasher_finish(struct hasher *hasher)
{
    XXH3_state_t *state = (XXH3_state_t *)hasher;
    struct hash hash = from_xxh(XXH3_128bits_digest(state));
    XXH3_freeState(state);
    return hash;
}
