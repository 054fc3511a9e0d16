#include "world.h"

uint32_t afi_placement_hash(const af_placement *placement)
{
    const int32_t base[] = {placement->base_x, placement->base_y};
    size_t length = placement->map ? strlen(placement->map) : 0;
    return af_crc32(af_crc32(0, placement->map, length), base, sizeof base);
}

static af_result write_placement(afi_draft *draft, afi_ids *ids, const af_placement *placement)
{
    disk_placement record = {
        .id = placement->id,
        .flags = (placement->has_server_id ? PLACEMENT_HAS_SERVER_ID : 0u) |
                 (placement->has_atlas_row ? PLACEMENT_HAS_ATLAS_ROW : 0u) |
                 (placement->map_missing ? PLACEMENT_MAP_MISSING : 0u),
        .base_x = placement->base_x,
        .base_y = placement->base_y,
        .width = placement->width,
        .height = placement->height,
        .server_id = placement->server_id,
        .index_order = placement->index_order,
        .atlas_width = placement->atlas_width,
        .atlas_height = placement->atlas_height,
    };
    record.map = draft_string(draft, placement->map);
    record.server_folder = draft_string(draft, placement->server_folder);
    record.atlas_path = draft_string(draft, placement->atlas_path);
    if (!record.id)
        TRY(afi_ids_derive(ids, afi_placement_hash(placement), &record.id));
    return VECTOR_PUSH(draft->tables[SECTION_PLCE], record);
}

static af_result write_placements(afi_draft *draft, afi_ids *ids, const af_placement *placements,
                                  size_t count)
{
    if (count > AF_MAX_RECORDS)
        return AF_TOO_LARGE;
    for (size_t i = 0; i < count; i++)
        if (placements[i].id)
            TRY(afi_ids_claim(ids, placements[i].id));
    for (size_t i = 0; i < count; i++)
        TRY(write_placement(draft, ids, &placements[i]));
    return AF_OK;
}

af_result af_world_build(const af_placement *placements, size_t count, const af_world *previous,
                         af_buffer *out)
{
    afi_draft draft = {0};
    afi_ids ids = {0};
    afi_vector extras = {0};
    *out = (af_buffer){0};
    af_result result = write_placements(&draft, &ids, placements, count);
    if (result == AF_OK && previous)
        result = afi_collect_extra_sections(&previous->container, &extras);
    if (result == AF_OK)
        result = afi_draft_write(&draft, AF_FILE_WORLD, &extras, out);
    afi_vector_free(&extras);
    afi_ids_free(&ids);
    afi_draft_free(&draft);
    return result;
}
