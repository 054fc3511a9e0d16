/* One chunk's rasters, made from the land under it. */
#pragma once

#include "sample/land.h"

enum {
    GROUND_MARGIN = 2, /* vertices: one for the ring, and one more for its slope */
    GROUND_SIDE = AF_CHUNK_VERTICES + 2 * GROUND_MARGIN,
    CELL_METRES = AF_CELL_UNITS / 100,
};

struct ground_vertex {
    struct land land;
    float dx, dy; /* the gradient */
    float steepness;
};

/* About 900 KiB. */
struct ground {
    const struct sample_map *map;
    af_chunk_pos pos;
    af_point corner; /* metres from the map's base */
    struct ground_vertex vertices[GROUND_SIDE][GROUND_SIDE];
    af_height_ring heights;
    af_tile_ring tiles;
    af_attrs attrs;
    af_water water;
};

struct ground *ground_make(struct arena *arena, const struct sample_map *map, af_chunk_pos pos);

/* Between the vertices, at the middle of a tile. A tile is a metre, and the ring's are -1 and 256.
 */
struct ground_vertex ground_at_tile(const struct ground *ground, int x, int y);

static inline uint8_t ground_tile(const struct ground *ground, int x, int y)
{
    return ground->tiles.values[(y + 1) * AF_TILE_RING_SIDE + x + 1];
}
