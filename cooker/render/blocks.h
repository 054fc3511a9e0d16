/* The blocks that the shaders declare, laid out as they are there. */
#pragma once

#include "render/gpu.h"
#include "render/shaders/constants.h"

#include <ashenfall.h>

_Static_assert(PATCH_QUADS == AF_PATCH_CELLS, "a patch of level 0 is a leaf of the quadtree");
_Static_assert(PATCH_QUADS << (LOD_LEVELS - 1) == AF_CHUNK_CELLS, "the coarsest patch is a chunk");

enum {
    PATCH_INDICES = PATCH_QUADS * PATCH_QUADS * 6
};

struct pyramid_level {
    uint32_t width, height, first_texel, padding;
};

struct frame_block {
    af_vec3 eye;
    float focal;
    af_vec3 right;
    float near;
    af_vec3 down;
    float haze_distance;
    af_vec3 forward;
    float reach;
    float range[LOD_LEVELS], morph_start[LOD_LEVELS], morph_rate[LOD_LEVELS];
    af_size size;
    uint32_t flags, patch_capacity;
    uint32_t fates_written, fates_shown, pyramid_levels, padding;
    struct pyramid_level pyramid[MAX_PYRAMID_LEVELS];
};

struct layer_block {
    float repeats[2], offset[2];
    float index, texel_lod, padding[2];
};

struct terrain_block {
    af_size leaves;
    float height_scale, sea;
    uint32_t first_node[LOD_LEVELS];
    float lowest, highest;
    uint32_t has_sea, tile_shift;
    struct layer_block layers[PALETTE_SLOTS];
};

struct draw_block {
    VkDrawIndexedIndirectCommand command;
    uint32_t wanted;
};

struct draws_block {
    struct draw_block draws[PHASE_COUNT];
    uint32_t selected;
};

_Static_assert(offsetof(struct frame_block, pyramid) == 144, "std140");
_Static_assert(offsetof(struct terrain_block, layers) == 48, "std140");
_Static_assert(sizeof(struct layer_block) == 32, "std140");
_Static_assert(sizeof(struct draw_block) == 24, "std430");
