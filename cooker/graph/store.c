#include "graph/store.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/table.h"
#include "graph/database.h"

#include <stdlib.h>

/* Values are written in batches: each transaction is short, so checkouts that share a store do not
 * wait for one another, and memory stays bounded. */
enum {
    BATCH_BYTES = 2 * 1024 * 1024,
};

struct store {
    const char *path; /* NULL for a store that keeps nothing */
    uint64_t byte_limit;
    enum database_use use;
    struct database *database;
    struct database_batch batch;
    struct table batched; /* by key, each value's bytes; in the batch's arena */
    struct lock lock;
    struct arena arena;
};

struct store *store_open(const char *folder, uint64_t byte_limit, bool shared)
{
    struct store *store = must_calloc(1, sizeof *store);
    store->path = folder ? path_join(&store->arena, folder, "store.db") : NULL;
    store->byte_limit = byte_limit;
    store->use = shared ? DATABASE_SHARED : DATABASE_OWN;
    lock_init(&store->lock);
    return store;
}

static struct database *opened(struct store *store)
{
    if (!store->database)
        store->database = database_open(store->path, store->use);
    return store->database;
}

static void save_batch(struct store *store)
{
    database_batch_save(&store->batch, opened(store));
    store->batched = (struct table){0};
}

void store_finish(struct store *store, struct findings *findings)
{
    if (!store->database && !store->batch.count)
        return;
    save_batch(store);
    database_trim(store->database, store->byte_limit);
    database_report(store->database, findings);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    database_close(store->database);
    arena_free(&store->batch.arena);
    arena_free(&store->arena);
    lock_destroy(&store->lock);
    free(store);
}

bool store_get(struct store *store, struct hash key, struct arena *arena, struct bytes *out)
{
    if (!store->path)
        return false;
    struct hash_text name = hash_to_text(key);
    lock_take(&store->lock);
    const struct bytes *waiting = table_get(&store->batched, name.digits);
    if (waiting)
        *out = arena_copy(arena, *waiting);
    bool found = waiting || database_get(opened(store), key, arena, out);
    lock_release(&store->lock);
    return found;
}

void store_put(struct store *store, struct hash key, struct bytes value)
{
    if (!store->path)
        return;
    struct database_batch *batch = &store->batch;
    lock_take(&store->lock);
    struct bytes *copy = ARENA_NEW(&batch->arena, struct bytes, 1);
    *copy = database_batch_add(batch, key, value);
    const char *name = arena_strdup(&batch->arena, hash_to_text(key).digits);
    *table_put(&batch->arena, &store->batched, name) = copy;
    if (batch->bytes >= BATCH_BYTES)
        save_batch(store);
    lock_release(&store->lock);
}
