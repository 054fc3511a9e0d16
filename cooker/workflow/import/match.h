/* Recognising records after an edit in files that carry no IDs. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"

#define NO_MATCH SIZE_MAX

struct matching {
    size_t old_count, new_count;
    const struct hash *old_content, *new_content; /* equal for records that are equal */
    /* How unlikely it is that one record was made from the other; negative if it cannot be. */
    double (*cost)(const void *context, size_t old, size_t new);
    const void *context;
};

/* For each new record, the old one that it continues, or NO_MATCH. Equal records pair off in order;
 * of the rest, the cheapest pairs go first. */
const size_t *match_records(const struct matching *matching, struct arena *arena);
