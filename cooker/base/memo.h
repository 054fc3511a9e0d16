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

/* It is saved in parts, so that one edited file rewrites little of it. */
#define MEMO_PARTS 32

struct memo {
    struct memo_slot *slots;
    size_t count, capacity;
    uint32_t changed; /* a bit for each part that has changed since it was loaded */
    struct lock lock;
};

void memo_init(struct memo *memo);
void memo_free(struct memo *memo);

bool memo_get(struct memo *memo, struct hash key, struct content *out);
void memo_put(struct memo *memo, struct hash key, struct content content);

/* Takes each part in turn; they are of about the same size. */
void memo_load(struct memo *memo, struct bytes part);
/* Fills the parts that have changed, and gives a bit for each. `prune` says that everything still
 * of use has been asked for since loading. The rest is then left out, once it far outweighs that.
 */
uint32_t memo_save(const struct memo *memo, bool prune, struct buffer parts[MEMO_PARTS]);
