/* From edited planes back to blobs. A layer that is as it was opened keeps its original blob. */
#include "document.h"

enum {
    CHUNK_WATER_CELLS = AF_CHUNK_CELLS * AF_CHUNK_CELLS
};

typedef struct {
    af_document *document;
    af_encoder *encoder;
    union {
        af_attrs attrs;
        int32_t levels[CHUNK_WATER_CELLS];
    } now;
    af_tiles before;
    af_water water;
    af_server_block block;
} flusher;

af_result afi_number_levels(const int32_t *levels, af_water *out)
{
    out->level_count = 0;
    uint32_t number = 0;
    for (size_t i = 0; i < CHUNK_WATER_CELLS; i++) {
        if (levels[i] == AF_LEVEL_DRY) {
            out->cells[i] = AF_WATER_DRY;
            continue;
        }
        if (number == out->level_count || out->levels[number] != levels[i])
            for (number = 0; number < out->level_count && out->levels[number] != levels[i];)
                number++;
        if (number == AF_MAX_WATER_LEVELS)
            return AF_TOO_LARGE;
        if (number == out->level_count)
            out->levels[out->level_count++] = levels[i];
        out->cells[i] = (uint8_t)number;
    }
    return AF_OK;
}

static af_result flush_raster(flusher *work, af_layer layer, af_bytes *blob)
{
    af_blob_info info;
    TRY(afi_blob_read(*blob, layer, &work->before, sizeof work->before, &info));
    if (memcmp(work->now.attrs.values, work->before.values, info.size) == 0)
        return AF_OK;
    return af_encode(work->encoder, layer, &work->now, info.size, blob);
}

static af_result flush_water(flusher *work, af_chunk_pos pos, af_bytes *blob)
{
    af_chunk chunk;
    TRY(af_map_chunk(work->document->map, pos, &chunk));
    TRY(af_map_read_water(work->document->map, pos, &work->water));
    size_t same = 0;
    while (same < CHUNK_WATER_CELLS && water_level(&work->water, same) == work->now.levels[same])
        same++;
    if (same < CHUNK_WATER_CELLS) {
        TRY(afi_number_levels(work->now.levels, &work->water));
        TRY(af_encode(work->encoder, AF_LAYER_WATER, &work->water, af_water_size(&work->water),
                      blob));
        chunk.area.num_water = (int32_t)work->water.level_count;
    }
    return af_builder_set_area(work->document->builder, pos, &chunk.area);
}

/* Gives the server's cells under each painted attr cell that cell's value. Returns whether any
 * cell was painted. */
static bool clear_overrides(flusher *work, af_chunk_pos pos)
{
    enum {
        SECTREE_TILES = AF_SECTREE_CELLS / 2
    };
    afi_rect rect = chunk_rect(AF_LAYER_ATTR, pos);
    bool any = false;
    for (uint32_t y = 0; y < AF_CHUNK_TILES; y++) {
        const uint8_t *painted = plane_at(&work->document->painted, rect.left, rect.top + y);
        for (uint32_t x = 0; x < AF_CHUNK_TILES; x++) {
            if (!painted[x])
                continue;
            af_sectree *sectree =
                &work->block.sectrees[y / SECTREE_TILES * AF_CHUNK_SECTREES + x / SECTREE_TILES];
            uint32_t *cell =
                &sectree->cells[(y % SECTREE_TILES * AF_SECTREE_CELLS + x % SECTREE_TILES) * 2];
            cell[0] = cell[1] = cell[AF_SECTREE_CELLS] = cell[AF_SECTREE_CELLS + 1] =
                work->now.attrs.values[y * AF_CHUNK_TILES + x] & AF_ATTR_SHARED_BITS;
            any = true;
        }
    }
    return any;
}

static af_result flush_overrides(flusher *work, af_chunk_pos pos, af_bytes *blob)
{
    const af_map *map = work->document->map;
    TRY(af_map_read_server_block(map, pos, &work->block));
    if (!clear_overrides(work, pos))
        return AF_OK;
    const af_sectree *sectrees[COUNT_OF(work->block.sectrees)];
    for (uint32_t i = 0; i < COUNT_OF(sectrees); i++)
        sectrees[i] = size_contains(map->server_grid, block_sectree(pos, i))
                          ? &work->block.sectrees[i]
                          : NULL;
    return af_encode_server_block(work->encoder, sectrees, &work->now.attrs, blob);
}

static af_result flush_layer(flusher *work, af_chunk_pos pos, af_layer layer)
{
    af_document *document = work->document;
    af_bytes blob;
    if (af_map_blob(document->map, pos, layer, &blob) != AF_OK)
        return AF_OK;
    af_layer source = layer == AF_LAYER_SERVER ? AF_LAYER_ATTR : layer;
    afi_plane_read(document_plane(document, source), chunk_rect(source, pos), &work->now);
    if (layer == AF_LAYER_SERVER)
        TRY(flush_overrides(work, pos, &blob));
    else if (layer == AF_LAYER_WATER)
        TRY(flush_water(work, pos, &blob));
    else
        TRY(flush_raster(work, layer, &blob));
    return af_builder_set_blob(document->builder, pos, layer, blob);
}

static af_result flush_all(flusher *work)
{
    af_size size = work->document->ground->arrays.chunks;
    for (uint32_t i = 0; i < size_area(size); i++) {
        unsigned layers = work->document->dirty[i];
        /* Overrides record the attr that they were made against. */
        if (layers & AF_LAYER_BIT(AF_LAYER_ATTR))
            layers |= AF_LAYER_BIT(AF_LAYER_SERVER);
        for (af_layer layer = 0; layer <= AF_LAYER_SERVER; layer++)
            if (layers & AF_LAYER_BIT(layer))
                TRY(flush_layer(work, size_position(size, i), layer));
        work->document->dirty[i] = 0;
    }
    return AF_OK;
}

af_result afi_flush_chunks(af_document *document)
{
    flusher *work = malloc(sizeof *work);
    if (!work)
        return AF_NO_MEMORY;
    work->document = document;
    af_result result = af_encoder_create(&work->encoder);
    if (result == AF_OK)
        result = flush_all(work);
    af_encoder_free(work->encoder);
    free(work);
    return result;
}
