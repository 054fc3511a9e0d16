/* A hash table from strings to pointers, in an arena. A zeroed table is empty. Keys are borrowed.
 * Any number of threads may read while none writes. */
#pragma once

#include "base/arena.h"

struct table_slot {
    const char *key; /* NULL in a free slot */
    void *value;
    uint64_t hash;
};

struct table {
    struct table_slot *slots; /* in no useful order */
    size_t count, capacity;
};

/* NULL if the key is absent. */
void *table_get(const struct table *table, const char *key);
/* Where the key's value is kept; NULL is stored there for a new key. Valid until the next put. */
void **table_put(struct arena *arena, struct table *table, const char *key);
/* Makes room for `count` keys at once. */
void table_reserve(struct arena *arena, struct table *table, size_t count);
