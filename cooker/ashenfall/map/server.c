/* The server's collision grid. */
#include "map.h"

af_size af_map_server_size(const af_map *map)
{
    if (has_section(&map->container, SECTION_SATR))
        return map->server_grid;
    af_size chunks = af_map_size(map);
    return (af_size){chunks.width * AF_CHUNK_SECTREES, chunks.height * AF_CHUNK_SECTREES};
}

/* What a block's cells are made from. */
typedef struct {
    af_buffer attrs, overlay; /* either may be empty */
} block_source;

static af_result read_or_empty(const af_map *map, af_chunk_pos pos, af_layer layer, af_buffer *out)
{
    af_result result = af_map_read_layer(map, pos, layer, out);
    return result == AF_ABSENT || result == AF_OUTSIDE ? AF_OK : result;
}

static af_result open_block(const af_map *map, af_chunk_pos pos, block_source *source)
{
    *source = (block_source){0};
    TRY(read_or_empty(map, pos, AF_LAYER_ATTR, &source->attrs));
    return read_or_empty(map, pos, AF_LAYER_SERVER, &source->overlay);
}

static void close_block(block_source *source)
{
    af_buffer_free(&source->attrs);
    af_buffer_free(&source->overlay);
}

static void make_sectree(const block_source *source, uint32_t x, uint32_t y, af_sectree *out)
{
    afi_overlay_sectree((af_bytes){source->overlay.data, source->overlay.size},
                        (const af_attrs *)source->attrs.data, x % AF_CHUNK_SECTREES,
                        y % AF_CHUNK_SECTREES, out);
}

af_result af_map_read_sectree(const af_map *map, uint32_t x, uint32_t y, af_sectree *out)
{
    if (!af_map_ground_owner(map))
        return AF_UNRESOLVED;
    if (!size_contains(af_map_server_size(map), (af_chunk_pos){x, y}))
        return AF_OUTSIDE;
    block_source source;
    af_result result =
        open_block(map, (af_chunk_pos){x / AF_CHUNK_SECTREES, y / AF_CHUNK_SECTREES}, &source);
    if (result == AF_OK)
        make_sectree(&source, x, y, out);
    close_block(&source);
    return result;
}

af_result af_map_read_server_block(const af_map *map, af_chunk_pos pos, af_server_block *out)
{
    af_size grid = af_map_server_size(map);
    if (!af_map_ground_owner(map))
        return AF_UNRESOLVED;
    if (!size_contains(blocks_of(grid), pos))
        return AF_OUTSIDE;
    block_source source;
    af_result result = open_block(map, pos, &source);
    for (uint32_t i = 0; result == AF_OK && i < COUNT_OF(out->sectrees); i++) {
        af_chunk_pos sectree = block_sectree(pos, i);
        if (size_contains(grid, sectree))
            make_sectree(&source, sectree.x, sectree.y, &out->sectrees[i]);
    }
    close_block(&source);
    return result;
}

af_result af_map_overrides_current(const af_map *map, bool *current)
{
    af_size blocks = blocks_of(map->server_grid);
    *current = true;
    for (uint32_t i = 0; i < size_area(blocks); i++) {
        af_chunk_pos pos = size_position(blocks, i);
        af_bytes blob;
        af_blob_info overrides, attrs = {0};
        if (af_map_blob(map, pos, AF_LAYER_SERVER, &blob) != AF_OK)
            continue;
        TRY(af_blob_describe(blob, &overrides));
        af_result found = af_map_blob(map, pos, AF_LAYER_ATTR, &blob);
        if (found == AF_UNRESOLVED)
            return found;
        if (found == AF_OK)
            TRY(af_blob_describe(blob, &attrs));
        *current = *current && overrides.attr_crc == attrs.content_crc;
    }
    return AF_OK;
}
