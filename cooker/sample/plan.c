#include "sample/plan.h"

#include "base/random.h"
#include "legacy_importers/formats/chunk_folder.h"

/* A realm is a vale, the coast east of it, and a crypt. Those after the first stand in rows. */
enum {
    REALM_MAPS = 3,
    REALM_WIDTH = 8, /* chunks, with room around it */
    REALM_HEIGHT = 4,
    REALMS_PER_ROW = 12,
    FIRST_EXTRA_ID = 100,
};

static af_point base_at(uint32_t column, uint32_t row)
{
    return (af_point){SAMPLE_VALE_BASE_X + (int32_t)column * AF_CHUNK_UNITS,
                      SAMPLE_VALE_BASE_Y + (int32_t)row * AF_CHUNK_UNITS};
}

static struct sample_map *add_map(struct sample_plan *plan, struct sample_map map)
{
    struct sample_map *added = &plan->maps[plan->count++];
    *added = map;
    added->atlas_base = map.base;
    added->ground = added;
    added->on_server = true;
    return added;
}

static struct sample_map *add_realm(struct sample_plan *plan, uint32_t seed, af_chunk_pos corner,
                                    uint32_t vale_side)
{
    uint32_t shore = corner.x + vale_side;
    struct sample_map *vale =
        add_map(plan, (struct sample_map){.terrain = TERRAIN_VALE,
                                          .seed = seed,
                                          .size = {vale_side, vale_side},
                                          .base = base_at(corner.x, corner.y),
                                          .origin = {-(int32_t)vale_side * CHUNK_METRES, 0}});
    add_map(plan, (struct sample_map){.terrain = TERRAIN_COAST,
                                      .seed = seed,
                                      .size = {SAMPLE_COAST_WIDTH, SAMPLE_COAST_HEIGHT},
                                      .base = base_at(shore, corner.y)});
    add_map(plan, (struct sample_map){.terrain = TERRAIN_CRYPT,
                                      .seed = seed,
                                      .size = {1, 1},
                                      .base = base_at(shore + SAMPLE_COAST_WIDTH, corner.y)});
    return vale;
}

static void name_map(struct sample_map *map, const char *name, const char *client, int32_t id)
{
    map->name = name;
    map->client = client;
    map->server_id = id;
}

static void add_first_realm(struct sample_plan *plan, uint32_t vale_side)
{
    struct sample_map *vale = add_realm(plan, plan->seed, (af_chunk_pos){0, 0}, vale_side);
    struct sample_map *coast = vale + 1, *crypt = vale + 2;
    name_map(vale, SAMPLE_VALE, SAMPLE_VALE_CLIENT, SAMPLE_VALE_ID);
    vale->faulty = true;
    name_map(coast, SAMPLE_COAST, SAMPLE_COAST_CLIENT, 0);
    coast->on_server = false;
    name_map(crypt, SAMPLE_CRYPT, SAMPLE_CRYPT_CLIENT, SAMPLE_CRYPT_ID);

    struct sample_map *harbour = add_map(plan, *coast);
    name_map(harbour, SAMPLE_HARBOUR, NULL, SAMPLE_HARBOUR_ID);
    harbour->ground = coast;

    struct sample_map *deep = add_map(plan, *crypt);
    name_map(deep, SAMPLE_DEEP, SAMPLE_DEEP_CLIENT, SAMPLE_DEEP_ID);
    deep->ground = crypt;
    deep->base.y += 2 * AF_CHUNK_UNITS;
    deep->atlas_base = (af_point){deep->base.x + AF_CHUNK_UNITS, deep->base.y};

    add_map(plan, (struct sample_map){.name = SAMPLE_ARENA,
                                      .terrain = TERRAIN_ARENA,
                                      .seed = plan->seed,
                                      .size = {1, 1}});
}

static void add_extra_realm(struct arena *arena, struct sample_plan *plan, uint32_t index,
                            uint32_t first_row)
{
    static const char *const stems[REALM_MAPS] = {"vale", "coast", "crypt"};
    af_chunk_pos corner = {index % REALMS_PER_ROW * REALM_WIDTH,
                           first_row + index / REALMS_PER_ROW * REALM_HEIGHT};
    struct random random = {(uint64_t)plan->seed << 32 | index};
    struct sample_map *maps =
        add_realm(plan, (uint32_t)random_next(&random), corner, SAMPLE_VALE_SIDE);
    for (uint32_t i = 0; i < REALM_MAPS; i++) {
        const char *name = arena_printf(arena, "%s_%u", stems[i], index + 2);
        name_map(&maps[i], name, arena_printf(arena, "client/%s", name),
                 (int32_t)(FIRST_EXTRA_ID + index * REALM_MAPS + i));
    }
}

struct sample_plan sample_plan(struct arena *arena, struct sample_options options)
{
    struct random random = {options.seed};
    struct sample_plan plan = {
        .maps = ARENA_NEW(arena, struct sample_map, SAMPLE_MAPS + (options.size - 1) * REALM_MAPS),
        .seed = (uint32_t)random_next(&random),
    };
    add_first_realm(&plan, options.map_size);
    for (uint32_t i = 0; i + 1 < options.size; i++)
        add_extra_realm(arena, &plan, i, options.map_size + 1);
    for (size_t i = 0; i < plan.count; i++)
        plan.maps[i].spots = ARENA_NEW(arena, struct spots, sample_map_area(&plan.maps[i]));
    return plan;
}

const char *sample_chunk_folder(struct arena *arena, const struct sample_map *map, af_chunk_pos pos)
{
    return arena_printf(arena, "%s/%s", map->client, chunk_name(arena, pos));
}
