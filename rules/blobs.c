#include "rules/blobs.h"

#include "base/memory.h"

#include <stdlib.h>

struct thread_tools {
    af_encoder *encoder;
    af_server_block *block;
    struct blob_counts counts;
};

struct blobs {
    struct store *store;
    struct hash identity;
    unsigned threads;
    struct thread_tools tools[];
};

struct blobs *blobs_create(struct store *store, unsigned threads, struct hash build_id)
{
    struct blobs *blobs = must_calloc(1, sizeof *blobs + threads * sizeof blobs->tools[0]);
    blobs->store = store;
    blobs->identity = hash_add_string(build_id, af_encoder_identity());
    blobs->threads = threads;
    return blobs;
}

void blobs_destroy(struct blobs *blobs)
{
    for (unsigned i = 0; blobs && i < blobs->threads; i++) {
        af_encoder_free(blobs->tools[i].encoder);
        free(blobs->tools[i].block);
    }
    free(blobs);
}

static struct thread_tools *own_tools(struct blobs *blobs)
{
    return &blobs->tools[pool_thread_index()];
}

static af_encoder *own_encoder(struct blobs *blobs)
{
    struct thread_tools *tools = own_tools(blobs);
    if (!tools->encoder && af_encoder_create(&tools->encoder) != AF_OK)
        out_of_memory();
    return tools->encoder;
}

af_server_block *blobs_server_block(struct blobs *blobs)
{
    struct thread_tools *tools = own_tools(blobs);
    if (!tools->block)
        tools->block = must_malloc(sizeof *tools->block);
    return tools->block;
}

struct hash blobs_key(const struct blobs *blobs, af_layer layer)
{
    return hash_add(blobs->identity, &layer, sizeof layer);
}

bool blobs_find(struct blobs *blobs, struct hash key, struct arena *arena, struct bytes *blob)
{
    bool found = store_get(blobs->store, key, arena, blob);
    own_tools(blobs)->counts.reused += found;
    return found;
}

static struct bytes keep(struct blobs *blobs, struct hash key, af_bytes encoded,
                         struct arena *arena)
{
    struct bytes blob = arena_copy(arena, bytes_of(encoded.data, encoded.size));
    store_put(blobs->store, key, blob);
    own_tools(blobs)->counts.compressed++;
    return blob;
}

af_result blobs_encode(struct blobs *blobs, struct hash key, af_layer layer, struct bytes raw,
                       struct arena *arena, struct bytes *blob)
{
    af_bytes encoded;
    af_result result = af_encode(own_encoder(blobs), layer, raw.data, raw.size, &encoded);
    if (result == AF_OK)
        *blob = keep(blobs, key, encoded, arena);
    return result;
}

af_result blobs_encode_server(struct blobs *blobs, struct hash key,
                              const af_sectree *const sectrees[16], const af_attrs *attrs,
                              struct arena *arena, struct bytes *blob)
{
    af_bytes encoded;
    af_result result = af_encode_server_block(own_encoder(blobs), sectrees, attrs, &encoded);
    if (result == AF_OK)
        *blob = keep(blobs, key, encoded, arena);
    return result;
}

struct blob_counts blobs_count(const struct blobs *blobs)
{
    struct blob_counts total = {0};
    for (unsigned i = 0; blobs && i < blobs->threads; i++) {
        total.compressed += blobs->tools[i].counts.compressed;
        total.reused += blobs->tools[i].counts.reused;
    }
    return total;
}
