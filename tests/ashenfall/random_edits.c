#include "random_edits.h"

#include "fixture.h"

#include <string.h>

static af_result edit_ground(af_document *document, const af_brush *brush, uint32_t roll)
{
    float amount = (float)(roll % 4000);
    switch (roll / 4000 % 7) {
    case 0:
        return af_document_raise(document, brush, amount - 2000);
    case 1:
        return af_document_flatten(document, brush, amount * 5, 0.75F);
    case 2:
        return af_document_smooth(document, brush, 1);
    case 3:
        return af_document_paint_tile(document, brush, (uint8_t)(roll % 9));
    case 4:
        return af_document_paint_attr(document, brush, roll % 8, AF_ATTR_BLOCKED);
    case 5:
        return af_document_paint_water(document, brush, amount * 5);
    default:
        return af_document_erase_water(document, brush);
    }
}

static af_result edit_objects(af_document *document, const af_brush *place, uint32_t roll)
{
    af_object object = fixture_object(roll % 8);
    uint32_t count = af_document_object_count(document);
    bool existing =
        count && roll % 3 && af_document_object_at(document, roll % count, &object) == AF_OK;
    object.position = (af_vec3){place->x, -place->y, 0};
    if (!existing)
        return af_document_add_object(document, &object, NULL);
    return roll % 3 == 1 ? af_document_update_object(document, &object)
                         : af_document_remove_object(document, object.id);
}

static af_result edit_server_side(af_document *document, uint32_t roll)
{
    af_spawn spawn = fixture_spawn(roll % FIXTURE_SPAWNS);
    uint32_t count = af_document_spawn_count(document);
    switch (roll / 16 % 6) {
    case 0:
        return af_document_set_town(document, roll % 2 ? &(af_town){.point = {1, 2}} : NULL);
    case 1:
        return af_document_add_spawn_set(document, &(af_spawn_set){.name = "added"});
    case 2:
        return af_document_add_spawn(document, roll % 2 ? "regen" : "added", &spawn, NULL);
    default:
        if (!count || af_document_spawn_at(document, roll % count, &spawn) != AF_OK)
            return AF_ABSENT;
        spawn.count += 70000;
        return roll % 2 ? af_document_update_spawn(document, &spawn)
                        : af_document_remove_spawn(document, spawn.id);
    }
}

uint32_t make_random_edits(af_document *document, uint32_t seed, uint32_t count)
{
    const af_map_info *info = af_map_describe(af_document_original(document));
    uint32_t accepted = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t roll = fixture_noise(seed, 4 * i);
        /* Places crowd round the corners of chunks, where mistakes would be. */
        uint32_t x = fixture_noise(seed, 4 * i + 1), y = fixture_noise(seed, 4 * i + 2);
        af_brush brush = {(float)(x % (info->width + 1) * 25600 + x / 256 % 6000) - 3000,
                          (float)(y % (info->height + 1) * 25600 + y / 256 % 6000) - 3000,
                          (float)(roll % 3000), (float)(roll % 3) / 2, roll % 5 == 0};
        uint32_t kind = fixture_noise(seed, 4 * i + 3) % 10;
        if (i % 8 == 1)
            af_document_begin_step(document);
        af_result result = kind < 5   ? edit_ground(document, &brush, roll)
                           : kind < 7 ? edit_objects(document, &brush, roll)
                           : kind < 9 ? edit_server_side(document, roll)
                                      : af_document_undo(document);
        if (i % 8 == 3 || i + 1 == count)
            af_document_end_step(document);
        accepted += result == AF_OK;
    }
    return accepted;
}

bool writes_as(af_document *document, af_bytes file)
{
    af_buffer written;
    MUST(af_document_write(document, &written));
    bool same = written.size == file.size && memcmp(written.data, file.data, file.size) == 0;
    af_buffer_free(&written);
    return same;
}
