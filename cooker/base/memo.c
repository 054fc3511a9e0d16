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

void memo_init(struct memo *memo)
{
    *memo = (struct memo){0};
    for (unsigned i = 0; i < MEMO_PARTS; i++)
        lock_init(&memo->parts[i].lock);
}

void memo_free(struct memo *memo)
{
    for (unsigned i = 0; i < MEMO_PARTS; i++) {
        free(memo->parts[i].slots);
        lock_destroy(&memo->parts[i].lock);
    }
}

static struct memo_slot *find_slot(const struct memo_part *part, struct hash key)
{
    size_t i = (size_t)((key.low >> 32) * part->capacity >> 32);
    while (state_of(&part->slots[i]) != SLOT_FREE && !hash_equal(part->slots[i].key, key))
        i = i + 1 < part->capacity ? i + 1 : 0;
    return &part->slots[i];
}

static void reserve(struct memo_part *part, size_t count)
{
    if (count < part->capacity / 6 * 5)
        return;
    struct memo_slot *old = part->slots;
    size_t old_capacity = part->capacity;
    part->capacity = count + count / 2 + 32;
    part->slots = must_calloc(part->capacity, sizeof *part->slots);
    for (size_t i = 0; i < old_capacity; i++)
        if (state_of(&old[i]) != SLOT_FREE)
            *find_slot(part, old[i].key) = old[i];
    free(old);
}

/* Gives whether it is news. */
static bool insert(struct memo_part *part, struct memo_slot entry, enum slot_state state)
{
    reserve(part, part->count + 1);
    struct memo_slot *slot = find_slot(part, entry.key);
    bool was_free = state_of(slot) == SLOT_FREE;
    bool is_news = was_free || !hash_equal(slot->hash, entry.hash);
    part->count += was_free;
    *slot = entry;
    set_state(slot, state);
    return is_news;
}

static struct memo_part *locked_part(struct memo *memo, struct hash key)
{
    struct memo_part *part = &memo->parts[key.high % MEMO_PARTS];
    lock_take(&part->lock);
    return part;
}

bool memo_get(struct memo *memo, struct hash key, struct content *out)
{
    struct memo_part *part = locked_part(memo, key);
    struct memo_slot *slot = part->count ? find_slot(part, key) : NULL;
    bool found = slot && state_of(slot) != SLOT_FREE;
    if (found) {
        set_state(slot, SLOT_USED);
        *out = (struct content){slot->hash, slot->size_and_state >> STATE_BITS};
    }
    lock_release(&part->lock);
    return found;
}

void memo_put(struct memo *memo, struct hash key, struct content content)
{
    struct memo_part *part = locked_part(memo, key);
    struct memo_slot entry = {key, content.hash, content.size << STATE_BITS};
    part->changed |= insert(part, entry, SLOT_USED);
    lock_release(&part->lock);
}

void memo_load(struct memo_part *part, struct bytes saved)
{
    struct memo_slot entry;
    reserve(part, part->count + saved.size / sizeof entry);
    for (size_t at = 0; at + sizeof entry <= saved.size; at += sizeof entry) {
        memcpy(&entry, saved.data + at, sizeof entry);
        insert(part, entry, SLOT_LOADED);
    }
}

bool memo_save(const struct memo_part *part, bool prune, struct buffer *out)
{
    if (!part->changed)
        return false;
    size_t used = 0;
    for (size_t i = 0; i < part->capacity; i++)
        used += state_of(&part->slots[i]) == SLOT_USED;
    enum slot_state least = prune && part->count > used * 3 ? SLOT_USED : SLOT_LOADED;
    for (size_t i = 0; i < part->capacity; i++)
        if (state_of(&part->slots[i]) >= least)
            buffer_add(out, &part->slots[i], sizeof part->slots[i]);
    return true;
}
