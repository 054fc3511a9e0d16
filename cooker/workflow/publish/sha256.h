/* SHA-256, for checksums that other people's tools must be able to check. */
#pragma once

#include "base/error.h"

#define SHA256_DIGITS 64

struct sha256 {
    char hex[SHA256_DIGITS + 1]; /* in lower case */
};

struct sha256 sha256_of(struct bytes bytes);
/* Of the first `size` bytes, read in pieces. */
bool sha256_of_file(const char *path, uint64_t size, struct sha256 *out, struct error *error);
/* False unless `text`, which may be NULL, is one in hex. */
bool sha256_parse(const char *text, struct sha256 *out);

static inline bool sha256_equal(const struct sha256 *a, const struct sha256 *b)
{
    return memcmp(a->hex, b->hex, SHA256_DIGITS) == 0;
}
