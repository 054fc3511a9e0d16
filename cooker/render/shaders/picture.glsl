// For the passes that turn depth into colour, one thread a pixel.
layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = BINDING_PICTURE, std430) buffer Picture {
    uint picture[]; // RGBA8
};

layout(binding = BINDING_DEPTH) uniform sampler2D depth;

uint pixel_index(ivec2 pixel)
{
    return uint(pixel.y * frame.size.x + pixel.x);
}

vec2 map_extent()
{
    return vec2(terrain.leaves) * LEAF_UNITS;
}

// Tiles and attrs have the same grid.
uint fetch_tile(usampler2D raster, ivec2 tile)
{
    ivec2 last = terrain.leaves * (2 * PATCH_QUADS) - 1;
    return texelFetch(raster, clamp(tile, ivec2(0), last) >> terrain.tile_shift, 0).r;
}
