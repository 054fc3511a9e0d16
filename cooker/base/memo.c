#include "base/memo.h"

#include "base/memory.h"

#include <stdlib.h>

enum slot_state {
    SLOT_FREE,
    SLOT_LOADED,
    SLOT_USED,
};

struct memo_entry {
    struct hash key;
    struct content content;
};

struct memo_slot {
    struct memo_entry entry;
    enum slot_state state;
};

void memo_init(struct memo *memo)
{
    *memo = (struct memo){0};
    lock_init(&memo->lock);
}

void memo_free(struct memo *memo)
{
    free(memo->slots);
    lock_destroy(&memo->lock);
}

static struct memo_slot *find_slot(const struct memo *memo, struct hash key)
{
    size_t i = (size_t)((key.low >> 32) * memo->capacity >> 32);
    while (memo->slots[i].state != SLOT_FREE && !hash_equal(memo->slots[i].entry.key, key))
        i = i + 1 < memo->capacity ? i + 1 : 0;
    return &memo->slots[i];
}

static void reserve(struct memo *memo, size_t count)
{
    if (count < memo->capacity / 4 * 3)
        return;
    struct memo_slot *old = memo->slots;
    size_t old_capacity = memo->capacity;
    memo->capacity = count * 2 + 256;
    memo->slots = must_calloc(memo->capacity, sizeof *memo->slots);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].state != SLOT_FREE)
            *find_slot(memo, old[i].entry.key) = old[i];
    free(old);
}

static void insert(struct memo *memo, struct memo_entry entry, enum slot_state state)
{
    reserve(memo, memo->count + 1);
    struct memo_slot *slot = find_slot(memo, entry.key);
    memo->count += slot->state == SLOT_FREE;
    memo->changed |= memcmp(&slot->entry, &entry, sizeof entry) != 0;
    *slot = (struct memo_slot){entry, state};
}

bool memo_get(struct memo *memo, struct hash key, struct content *out)
{
    lock_take(&memo->lock);
    struct memo_slot *slot = memo->count ? find_slot(memo, key) : NULL;
    bool found = slot && slot->state != SLOT_FREE;
    if (found) {
        slot->state = SLOT_USED;
        *out = slot->entry.content;
    }
    lock_release(&memo->lock);
    return found;
}

void memo_put(struct memo *memo, struct hash key, struct content content)
{
    lock_take(&memo->lock);
    insert(memo, (struct memo_entry){key, content}, SLOT_USED);
    lock_release(&memo->lock);
}

void memo_load(struct memo *memo, struct bytes saved)
{
    struct memo_entry entry;
    reserve(memo, memo->count + saved.size / sizeof entry + 1);
    for (size_t at = 0; at + sizeof entry <= saved.size; at += sizeof entry) {
        memcpy(&entry, saved.data + at, sizeof entry);
        insert(memo, entry, SLOT_LOADED);
    }
    memo->changed = false;
}

void memo_save(const struct memo *memo, bool prune, struct buffer *out)
{
    size_t used = 0;
    for (size_t i = 0; i < memo->capacity; i++)
        used += memo->slots[i].state == SLOT_USED;
    enum slot_state least = prune && memo->count > used * 3 ? SLOT_USED : SLOT_LOADED;
    for (size_t i = 0; i < memo->capacity; i++)
        if (memo->slots[i].state >= least)
            buffer_add(out, &memo->slots[i].entry, sizeof memo->slots[i].entry);
}
