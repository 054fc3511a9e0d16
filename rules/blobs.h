/* Encoded blobs, kept in the store under a key of their content, so that nothing is compressed
 * twice. Safe from the pool's threads. */
#pragma once

#include "graph/store.h"

#include <ashenfall.h>

struct blobs *blobs_create(struct store *store, unsigned threads, struct hash build_id);
void blobs_destroy(struct blobs *blobs);

/* Starts a key with the build and the encoder; add to it all that the blob is made from. */
struct hash blobs_key(const struct blobs *blobs, af_layer layer);
bool blobs_find(struct blobs *blobs, struct hash key, struct arena *arena, struct bytes *blob);

/* Each encodes, and keeps the blob under `key`. */
af_result blobs_encode(struct blobs *blobs, struct hash key, af_layer layer, struct bytes raw,
                       struct arena *arena, struct bytes *blob);
af_result blobs_encode_server(struct blobs *blobs, struct hash key,
                              const af_sectree *const sectrees[16], const af_attrs *attrs,
                              struct arena *arena, struct bytes *blob);

/* Room for the calling thread to decode a block of server cells. */
af_server_block *blobs_server_block(struct blobs *blobs);

struct blob_counts {
    uint64_t compressed, reused;
};

struct blob_counts blobs_count(const struct blobs *blobs);
