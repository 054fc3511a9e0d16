/* XXH3-128 content hashes. */
#pragma once

#include "base/bytes.h"

struct hash {
    uint64_t low, high;
};

struct hash_text {
    char digits[33];
};

struct hash hash_bytes(struct bytes bytes);
struct hash hash_string(const char *text);
/* Chains fields into a key. Order matters, and so does where one field ends and the next starts. */
struct hash hash_add(struct hash so_far, const void *data, size_t size);
struct hash hash_add_string(struct hash so_far, const char *text);
struct hash_text hash_to_text(struct hash hash);

static inline bool hash_equal(struct hash a, struct hash b)
{
    return a.low == b.low && a.high == b.high;
}

/* Gives what hash_bytes would, for bytes that arrive in pieces. */
struct hasher *hasher_start(void);
void hasher_add(struct hasher *hasher, struct bytes bytes);
/* Frees the hasher. */
struct hash hasher_finish(struct hasher *hasher);
