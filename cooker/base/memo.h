/* Remembers hashes that took work to find: above all, the content behind a file's stamp. Forgetting
 * one only costs that work again. Getting and putting are safe from several threads. */
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "base/pool.h"

struct content {
    struct hash hash;
    uint64_t size;
};

/* Each part is locked, grown and saved alone, so one edited file rewrites little of the whole. */
#define MEMO_PARTS 32

struct memo_part {
    struct memo_slot *slots;
    size_t count, capacity;
    bool changed; /* since it was loaded */
    struct lock lock;
};

struct memo {
    struct memo_part parts[MEMO_PARTS];
};

void memo_init(struct memo *memo);
void memo_free(struct memo *memo);

bool memo_get(struct memo *memo, struct hash key, struct content *out);
void memo_put(struct memo *memo, struct hash key, struct content content);

void memo_load(struct memo_part *part, struct bytes saved);
/* False if the part has not changed. `prune` says that everything still of use has been asked for
 * since loading. The rest is then left out, once it far outweighs what is kept. */
bool memo_save(const struct memo_part *part, bool prune, struct buffer *out);
