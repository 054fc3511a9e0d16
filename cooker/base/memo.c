#include "base/memo.h"

#include "base/memory.h"

#include <stdlib.h>

enum slot_state {
    SLOT_FREE,
    SLOT_LOADED,
    SLOT_USED,
};

/* There are one or two for each source file, so it is kept small. It is also what is saved. */
struct memo_slot {
    struct hash key, hash;
    uint64_t size_and_state;
};

enum {
    STATE_BITS = 2,
    STATE_MASK = (1 << STATE_BITS) - 1,
};

static enum slot_state state_of(const struct memo_slot *slot)
{
    return slot->size_and_state & STATE_MASK;
}

static void set_state(struct memo_slot *slot, enum slot_state state)
{
    slot->size_and_state = slot->size_and_state >> STATE_BITS << STATE_BITS | state;
}

static unsigned part_of(struct hash key)
{
    return key.high % MEMO_PARTS;
}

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
    while (state_of(&memo->slots[i]) != SLOT_FREE && !hash_equal(memo->slots[i].key, key))
        i = i + 1 < memo->capacity ? i + 1 : 0;
    return &memo->slots[i];
}

static void reserve(struct memo *memo, size_t count)
{
    if (count < memo->capacity / 6 * 5)
        return;
    struct memo_slot *old = memo->slots;
    size_t old_capacity = memo->capacity;
    memo->capacity = count + count / 2 + 1024;
    memo->slots = must_calloc(memo->capacity, sizeof *memo->slots);
    for (size_t i = 0; i < old_capacity; i++)
        if (state_of(&old[i]) != SLOT_FREE)
            *find_slot(memo, old[i].key) = old[i];
    free(old);
}

/* Gives whether it is news. */
static bool insert(struct memo *memo, struct memo_slot entry, enum slot_state state)
{
    reserve(memo, memo->count + 1);
    struct memo_slot *slot = find_slot(memo, entry.key);
    bool was_free = state_of(slot) == SLOT_FREE;
    bool is_news = was_free || !hash_equal(slot->hash, entry.hash);
    memo->count += was_free;
    *slot = entry;
    set_state(slot, state);
    return is_news;
}

bool memo_get(struct memo *memo, struct hash key, struct content *out)
{
    lock_take(&memo->lock);
    struct memo_slot *slot = memo->count ? find_slot(memo, key) : NULL;
    bool found = slot && state_of(slot) != SLOT_FREE;
    if (found) {
        set_state(slot, SLOT_USED);
        *out = (struct content){slot->hash, slot->size_and_state >> STATE_BITS};
    }
    lock_release(&memo->lock);
    return found;
}

void memo_put(struct memo *memo, struct hash key, struct content content)
{
    lock_take(&memo->lock);
    if (insert(memo, (struct memo_slot){key, content.hash, content.size << STATE_BITS}, SLOT_USED))
        memo->changed |= UINT32_C(1) << part_of(key);
    lock_release(&memo->lock);
}

void memo_load(struct memo *memo, struct bytes part)
{
    struct memo_slot entry;
    if (!memo->count)
        reserve(memo, part.size / sizeof entry * MEMO_PARTS);
    for (size_t at = 0; at + sizeof entry <= part.size; at += sizeof entry) {
        memcpy(&entry, part.data + at, sizeof entry);
        insert(memo, entry, SLOT_LOADED);
    }
}

uint32_t memo_save(const struct memo *memo, bool prune, struct buffer parts[MEMO_PARTS])
{
    if (!memo->changed)
        return 0;
    size_t used = 0;
    for (size_t i = 0; prune && i < memo->capacity; i++)
        used += state_of(&memo->slots[i]) == SLOT_USED;
    prune = prune && memo->count > used * 3;
    uint32_t changed = prune ? UINT32_MAX : memo->changed;
    for (const struct memo_slot *slot = memo->slots; slot < memo->slots + memo->capacity; slot++)
        if (state_of(slot) >= (prune ? SLOT_USED : SLOT_LOADED) &&
            changed >> part_of(slot->key) & 1)
            buffer_add(&parts[part_of(slot->key)], slot, sizeof *slot);
    return changed;
}
