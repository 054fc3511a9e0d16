#include "base/table.h"

#include "base/hash.h"

static struct table_slot *find_slot(const struct table *table, const char *key, uint64_t hash)
{
    size_t mask = table->capacity - 1;
    for (size_t i = (size_t)hash & mask;; i = (i + 1) & mask) {
        struct table_slot *slot = &table->slots[i];
        if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0))
            return slot;
    }
}

void *table_get(const struct table *table, const char *key)
{
    return table->count ? find_slot(table, key, hash_string(key).low)->value : NULL;
}

void table_reserve(struct arena *arena, struct table *table, size_t count)
{
    size_t capacity = table->capacity ? table->capacity : 16;
    while (count > capacity / 4 * 3)
        capacity *= 2;
    if (capacity == table->capacity)
        return;
    struct table old = *table;
    table->slots = ARENA_NEW(arena, struct table_slot, capacity);
    table->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_slot(table, old.slots[i].key, old.slots[i].hash) = old.slots[i];
}

void **table_put(struct arena *arena, struct table *table, const char *key)
{
    table_reserve(arena, table, table->count + 1);
    uint64_t hash = hash_string(key).low;
    struct table_slot *slot = find_slot(table, key, hash);
    if (!slot->key) {
        *slot = (struct table_slot){key, NULL, hash};
        table->count++;
    }
    return &slot->value;
}
