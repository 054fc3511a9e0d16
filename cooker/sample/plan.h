/* Which maps the sample has, and where. */
#pragma once

#include "base/arena.h"
#include "sample/sample.h"

#include <ashenfall.h>

enum {
    CHUNK_METRES = AF_CHUNK_UNITS / 100,
    SPOTS_PER_CHUNK = 12,
};

enum terrain {
    TERRAIN_VALE,
    TERRAIN_COAST,
    TERRAIN_CRYPT,
    TERRAIN_ARENA,
};

/* Open ground that a chunk offers to spawns, in metres from the map's base. */
struct spots {
    af_point points[SPOTS_PER_CHUNK];
    uint32_t count;
};

struct sample_map {
    const char *name;
    enum terrain terrain;
    uint32_t seed;
    af_size size;
    af_point base;       /* centimetres */
    af_point atlas_base; /* where the client believes it to be */
    af_point origin;     /* its north-west corner in the landscape, in metres */
    const char *client;  /* its folder, or NULL if the client has none */
    int32_t server_id;   /* 0 if the index does not list it */
    bool on_server;
    bool faulty;
    const struct sample_map *ground; /* itself, or the map that it is an alias of */
    struct spots *spots;             /* for each chunk, once it is written */
};

struct sample_plan {
    struct sample_map *maps;
    size_t count;
    uint32_t seed;
};

/* The options have their defaults filled in. */
struct sample_plan sample_plan(struct arena *arena, struct sample_options options);

static inline bool sample_map_has_chunks(const struct sample_map *map)
{
    return map->client && map->ground == map;
}

static inline size_t sample_map_area(const struct sample_map *map)
{
    return (size_t)map->size.width * map->size.height;
}

/* Relative to the sample's folder. */
const char *sample_chunk_folder(struct arena *arena, const struct sample_map *map,
                                af_chunk_pos pos);
