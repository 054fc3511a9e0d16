/* Reads every value of a map and compares it with what the fixture put in. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static bool same_info(const af_map *map)
{
    const af_map_info *info = af_map_describe(map);
    af_setting note;
    const char *fog = af_map_find_setting(map, AF_SCOPE_CLIENT_SETTING, "FOG");
    return !strcmp(info->name, "vale") && !*info->parent && info->width == FIXTURE_WIDTH &&
           info->height == FIXTURE_HEIGHT && info->cell_scale == 200 &&
           info->height_scale == 0.5F && info->view_radius == 128 &&
           !strcmp(info->environment, "day.msenv") && !strcmp(info->map_type, "Outdoor") &&
           !strcmp(info->texture_set, "textureset\\Vale.txt") && info->texture_count == 4 &&
           info->has_texture_set && !info->parent_declared && info->client.has_settings &&
           !strcmp(info->client.folder, "season1/Vale") && info->client.base_y == 442 &&
           !strcmp(info->server.folder, "VALE") && info->server.base_y == -25600 &&
           info->server.width == 4 && fog && !strcmp(fog, "1 2") &&
           af_map_setting(map, 1, &note) == AF_OK && note.chunk.x == 2 && note.chunk.y == 1 &&
           !strcmp(note.value, "\xB0");
}

static bool same_palette(const af_map *map)
{
    af_texture rock;
    return af_map_texture_count(map) == 2 && af_map_texture_in_slot(map, 2, &rock) == AF_ABSENT &&
           af_map_texture_in_slot(map, 4, &rock) == AF_OK && !strcmp(rock.path, "d:\\rock.dds") &&
           rock.u_scale == 5 && rock.v_scale == 6 && rock.u_offset == 0.5F && rock.splat == 9 &&
           rock.end == 65535;
}

static bool same_chunks(const af_map *map)
{
    static uint32_t expected[sizeof(af_tiles) / sizeof(uint32_t)];
    bool same = true;
    for (uint32_t i = 0; same && i < FIXTURE_WIDTH * FIXTURE_HEIGHT; i++) {
        af_chunk_pos pos = {i % FIXTURE_WIDTH, i / FIXTURE_WIDTH};
        af_chunk chunk;
        same = af_map_chunk(map, pos, &chunk) == AF_OK &&
               chunk.area.present == fixture_has(pos, AF_LAYER_HEIGHT) &&
               !strcmp(chunk.area.name, i ? "" : "shore");
        for (af_layer layer = 0; same && layer < AF_CHUNK_LAYERS; layer++) {
            af_buffer found;
            af_result result = af_map_read_layer(map, pos, layer, &found);
            if (fixture_has(pos, layer))
                same = result == AF_OK && chunk.layers & AF_LAYER_BIT(layer) &&
                       found.size == fixture_layer(pos, layer, expected) &&
                       !memcmp(found.data, expected, found.size);
            else
                same = result == AF_ABSENT && !(chunk.layers & AF_LAYER_BIT(layer));
            af_buffer_free(&found);
        }
    }
    return same;
}

static bool same_vec3(af_vec3 a, af_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool same_object(const af_object *a, const af_object *b)
{
    return same_vec3(a->position, b->position) && a->yaw == b->yaw && a->pitch == b->pitch &&
           a->roll == b->roll && a->height_bias == b->height_bias &&
           a->property_crc == b->property_crc && a->has_scale == b->has_scale &&
           same_vec3(a->scale, b->scale) && a->portal_count == b->portal_count &&
           !memcmp(a->portals, b->portals, sizeof a->portals);
}

static bool same_objects(const af_map *map)
{
    af_object object;
    af_ambience ambience;
    for (uint32_t i = 0; af_map_object(map, i, &object) == AF_OK; i++) {
        af_object expected = fixture_object((object.property_crc - 4000000000U) % FIXTURE_OBJECTS);
        if (!same_object(&object, &expected) || object.id == 0)
            return false;
    }
    return af_map_object_count(map) == FIXTURE_OBJECTS && af_map_ambience_count(map) == 2 &&
           af_map_ambience(map, 1, &ambience) == AF_OK && ambience.property_crc == 77 &&
           ambience.range == 4000 && ambience.full_volume == 0.25F;
}

bool same_spawn(const af_spawn *a, const af_spawn *b)
{
    return a->type == b->type && a->aggressive == b->aggressive && a->x == b->x && a->y == b->y &&
           a->half_width == b->half_width && a->half_height == b->half_height && a->z == b->z &&
           a->direction == b->direction && a->time == b->time && a->percent == b->percent &&
           a->count == b->count && a->vnum == b->vnum;
}

static bool same_spawns(const af_map *map)
{
    for (uint32_t i = 0; i < FIXTURE_SPAWNS; i++) {
        af_spawn spawn, expected = fixture_spawn(i);
        if (af_map_spawn(map, i, &spawn) != AF_OK || !same_spawn(&spawn, &expected))
            return false;
    }
    af_town town;
    af_spawn_set empty, quest;
    return af_map_town(map, &town) == AF_OK && town.point.y == -20 && town.has_empire_points &&
           town.empire_points[2].x == 5 && af_map_spawn_set_count(map) == 3 &&
           af_map_find_spawn_set(map, "empty", &empty) == AF_OK && empty.boot &&
           empty.spawn_count == 0 && af_map_find_spawn_set(map, "quest", &quest) == AF_OK &&
           !quest.boot && !strcmp(quest.path, "data/q.txt") &&
           quest.first_spawn == FIXTURE_SPAWNS - 1 && quest.spawn_count == 1;
}

static bool same_server_cells(const af_map *map)
{
    static af_sectree sectree;
    af_size grid = af_map_server_size(map);
    for (uint32_t s = 0; s < grid.width * grid.height; s++) {
        uint32_t x = s % grid.width, y = s / grid.width;
        if (af_map_read_sectree(map, x, y, &sectree) != AF_OK)
            return false;
        for (uint32_t i = 0; i < 128 * 128; i++)
            if (sectree.cells[i] != fixture_server_cell(x * 128 + i % 128, y * 128 + i / 128))
                return false;
    }
    return grid.width == FIXTURE_SERVER_WIDTH && grid.height == FIXTURE_SERVER_HEIGHT;
}

const char *fixture_difference(const af_map *map, bool with_server)
{
    static const struct {
        const char *name;
        bool (*same)(const af_map *map);
        bool server;
    } parts[] = {
        {"settings", same_info, false}, {"palette", same_palette, false},
        {"chunks", same_chunks, false}, {"objects", same_objects, false},
        {"spawns", same_spawns, true},  {"server cells", same_server_cells, true},
    };
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
        if ((with_server || !parts[i].server) && !parts[i].same(map))
            return parts[i].name;
    return NULL;
}
