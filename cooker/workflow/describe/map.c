#include "legacy_importers/formats/chunk_folder.h"
#include "rules/grid.h"
#include "workflow/describe.h"

#include <inttypes.h>

static const struct topic SETTINGS = {"settings", "setting", "settings"};
static const struct topic KEYS = {"legacy-keys", "legacy key", "legacy keys", .ordered = true};
static const struct topic TEXTURES = {"textures", "texture", "textures"};
static const struct topic AREAS = {"areas", "area", "areas"};
static const struct topic OBJECTS = {"objects", "object", "objects"};
static const struct topic SOUNDS = {"ambience", "sound", "sounds"};
static const struct topic TOWN = {"town", "arrival point", "arrival points"};
static const struct topic SETS = {"spawn-sets", "spawn set", "spawn sets", .ordered = true};
static const struct topic SPAWNS = {"spawns", "spawn", "spawns", .ordered = true};

#define CENTIMETRES_A_METRE 100.0

struct survey {
    struct arena *arena;
    struct outline outline;
    const af_map *map;
    const af_map_info *info;
};

#define START(survey, topic) outline_start((survey)->arena, &(survey)->outline, topic)
#define ADD(survey, ...) outline_add((survey)->arena, &(survey)->outline, __VA_ARGS__)
#define SETTING(survey, label, ...) entry_set((survey)->arena, ADD(survey, label), "", __VA_ARGS__)

static const char *yes_or_no(bool value)
{
    return value ? "yes" : "no";
}

static void set_float(struct survey *survey, struct entry *entry, const char *name, float value)
{
    entry_set(survey->arena, entry, name, "%s", float_text(survey->arena, value));
}

static void set_number(struct survey *survey, struct entry *entry, const char *name, int64_t value)
{
    entry_set(survey->arena, entry, name, "%" PRId64, value);
}

static const char *vector_text(struct arena *arena, af_vec3 vector, const char *comma)
{
    return arena_printf(arena, "%s%s%s%s%s", float_text(arena, vector.x), comma,
                        float_text(arena, vector.y), comma, float_text(arena, vector.z));
}

/* Objects and sounds keep the numbers that areadata.txt has, so that they can be searched for. */
static void place_on_ground(struct survey *survey, struct entry *entry, af_vec3 position)
{
    struct arena *arena = survey->arena;
    af_chunk_pos chunk = af_chunk_under(af_map_size(survey->map), position);
    entry->chunk = arena_printf(arena, " in chunk %s", chunk_name(arena, chunk));
    entry->place = vector_text(arena, position, ", ");
    entry->metres[0] = position.x / CENTIMETRES_A_METRE;
    entry->metres[1] = position.y / CENTIMETRES_A_METRE;
    entry->metres[2] = position.z / CENTIMETRES_A_METRE;
}

static void place_at_point(struct survey *survey, struct entry *entry, af_point point)
{
    entry->place = arena_printf(survey->arena, "%" PRId32 ", %" PRId32, point.x, point.y);
    entry->metres[0] = point.x;
    entry->metres[1] = point.y;
}

static void add_side(struct survey *survey, const char *name, const af_legacy_side *side)
{
    if (!side->present)
        return;
    struct arena *arena = survey->arena;
    struct entry *entry = ADD(survey, "legacy %s", name);
    entry_set(arena, entry, "folder", "\"%s\"", side->folder);
    if (!side->has_settings)
        return;
    entry_set(arena, entry, "base", "%" PRId32 ",%" PRId32, side->base_x, side->base_y);
    entry_set(arena, entry, "size", "%" PRId32 "x%" PRId32, side->width, side->height);
    set_number(survey, entry, "cell-scale", side->cell_scale);
}

static void add_settings(struct survey *survey)
{
    const af_map_info *info = survey->info;
    START(survey, &SETTINGS);
    SETTING(survey, "name", "\"%s\"", info->name);
    if (*info->parent)
        SETTING(survey, "alias of", "\"%s\"%s", info->parent,
                info->parent_declared ? " by ParentMapName" : "");
    SETTING(survey, "size", "%" PRIu32 "x%" PRIu32 " chunks", info->width, info->height);
    SETTING(survey, "cell scale", "%" PRId32, info->cell_scale);
    SETTING(survey, "height scale", "%s", float_text(survey->arena, info->height_scale));
    SETTING(survey, "view radius", "%" PRId32, info->view_radius);
    SETTING(survey, "environment", "\"%s\"", info->environment);
    SETTING(survey, "map type", "\"%s\"", info->map_type);
    SETTING(survey, "texture set", "\"%s\"", info->texture_set);
    SETTING(survey, "texture set found", "%s", yes_or_no(info->has_texture_set));
    SETTING(survey, "texture count", "%" PRId32, info->texture_count);
    SETTING(survey, "server_attr", "%s", yes_or_no(info->has_server_attr));
    af_size grid = af_map_server_size(survey->map);
    if (layer_extent(survey->map, AF_LAYER_SERVER).width)
        SETTING(survey, "server grid", "%" PRIu32 "x%" PRIu32 " sectrees", grid.width, grid.height);
    add_side(survey, "client", &info->client);
    add_side(survey, "server", &info->server);
}

static const char *scope_name(struct arena *arena, const af_setting *setting)
{
    static const char *const names[] = {
        [AF_SCOPE_CLIENT_SETTING] = "client setting.txt",
        [AF_SCOPE_MAP_PROPERTY] = "mapproperty.txt",
        [AF_SCOPE_SERVER_SETTING] = "server Setting.txt",
        [AF_SCOPE_TOOL] = "notes",
    };
    if (setting->scope == AF_SCOPE_AREA_PROPERTY)
        return arena_printf(arena, "%s/areaproperty.txt", chunk_name(arena, setting->chunk));
    return setting->scope < COUNT_OF(names) ? names[setting->scope]
                                            : arena_printf(arena, "scope %" PRIu32, setting->scope);
}

static void add_legacy_keys(struct survey *survey)
{
    START(survey, &KEYS);
    af_setting setting;
    for (uint32_t i = 0; af_map_setting(survey->map, i, &setting) == AF_OK; i++) {
        struct entry *entry =
            ADD(survey, "%s in %s", setting.key, scope_name(survey->arena, &setting));
        entry_set(survey->arena, entry, "", "\"%s\"", setting.value);
    }
}

/* These four belong to the file that holds the ground, so an alias has none. */
static bool has_ground(const struct survey *survey)
{
    return !*survey->info->parent;
}

static void add_textures(struct survey *survey)
{
    START(survey, &TEXTURES);
    af_texture texture;
    for (uint32_t i = 0; has_ground(survey) && af_map_texture(survey->map, i, &texture) == AF_OK;
         i++) {
        struct entry *entry = ADD(survey, "texture %" PRIu32, texture.slot);
        entry_set(survey->arena, entry, "path", "\"%s\"", texture.path);
        set_float(survey, entry, "u-scale", texture.u_scale);
        set_float(survey, entry, "v-scale", texture.v_scale);
        set_float(survey, entry, "u-offset", texture.u_offset);
        set_float(survey, entry, "v-offset", texture.v_offset);
        set_number(survey, entry, "splat", texture.splat);
        set_number(survey, entry, "begin", texture.begin);
        set_number(survey, entry, "end", texture.end);
    }
}

static void add_areas(struct survey *survey)
{
    START(survey, &AREAS);
    af_size size = layer_extent(survey->map, AF_LAYER_HEIGHT);
    for (uint32_t i = 0; i < size.width * size.height; i++) {
        af_chunk_pos pos = grid_position(size, i);
        af_chunk chunk;
        if (af_map_chunk(survey->map, pos, &chunk) != AF_OK || !chunk.area.present)
            continue;
        struct entry *entry = ADD(survey, "area of chunk %s", chunk_name(survey->arena, pos));
        entry_set(survey->arena, entry, "name", "\"%s\"", chunk.area.name);
        set_number(survey, entry, "waters", chunk.area.num_water);
    }
}

static void set_portals(struct survey *survey, struct entry *entry, const af_object *object)
{
    const char *list = "";
    for (uint32_t i = 0; i < object->portal_count; i++)
        list = arena_printf(survey->arena, "%s%s%" PRId32, list, i ? "," : "", object->portals[i]);
    if (*list)
        entry_set(survey->arena, entry, "portals", "%s", list);
}

static void add_objects(struct survey *survey)
{
    START(survey, &OBJECTS);
    struct arena *arena = survey->arena;
    af_object object;
    for (uint32_t i = 0; has_ground(survey) && af_map_object(survey->map, i, &object) == AF_OK;
         i++) {
        struct entry *entry = ADD(survey, "object %" PRIu32, object.property_crc);
        entry->id = object.id;
        place_on_ground(survey, entry, object.position);
        af_vec3 rotation = {object.yaw, object.pitch, object.roll};
        entry_set(arena, entry, "rotation", "%s", vector_text(arena, rotation, "#"));
        set_float(survey, entry, "height-bias", object.height_bias);
        if (object.has_scale)
            entry_set(arena, entry, "scale", "%s", vector_text(arena, object.scale, "#"));
        set_portals(survey, entry, &object);
    }
}

static void add_sounds(struct survey *survey)
{
    START(survey, &SOUNDS);
    af_ambience sound;
    for (uint32_t i = 0; has_ground(survey) && af_map_ambience(survey->map, i, &sound) == AF_OK;
         i++) {
        struct entry *entry = ADD(survey, "sound %" PRIu32, sound.property_crc);
        place_on_ground(survey, entry, sound.position);
        set_number(survey, entry, "range", sound.range);
        set_float(survey, entry, "full-volume", sound.full_volume);
    }
}

static void add_town(struct survey *survey)
{
    START(survey, &TOWN);
    af_town town;
    if (af_map_town(survey->map, &town) != AF_OK)
        return;
    place_at_point(survey, ADD(survey, "town"), town.point);
    for (int i = 0; town.has_empire_points && i < AF_EMPIRES; i++)
        place_at_point(survey, ADD(survey, "arrival of empire %d", i + 1), town.empire_points[i]);
}

static void add_spawn_sets(struct survey *survey)
{
    START(survey, &SETS);
    af_spawn_set set;
    for (uint32_t i = 0; af_map_spawn_set(survey->map, i, &set) == AF_OK; i++) {
        struct entry *entry = ADD(survey, "set %s", set.name);
        entry_set(survey->arena, entry, "path", "\"%s\"", set.path);
        entry_set(survey->arena, entry, "boot", "%s", yes_or_no(set.boot));
    }
}

static const char *spawn_noun(struct arena *arena, char type)
{
    static const struct {
        char type;
        const char *noun;
    } nouns[] = {
        {AF_SPAWN_MOB, "mob"},
        {AF_SPAWN_GROUP, "group"},
        {AF_SPAWN_GROUP_OF_GROUPS, "group of groups"},
        {AF_SPAWN_ANYWHERE, "mob anywhere"},
        {AF_SPAWN_EXCLUSION, "exclusion"},
    };
    for (size_t i = 0; i < COUNT_OF(nouns); i++)
        if (nouns[i].type == type)
            return nouns[i].noun;
    return arena_printf(arena, "spawn of type %d,", (unsigned char)type);
}

static void add_spawn(struct survey *survey, const af_spawn_set *set, const af_spawn *spawn)
{
    struct arena *arena = survey->arena;
    struct entry *entry =
        ADD(survey, "%s %" PRIu32 " in %s", spawn_noun(arena, spawn->type), spawn->vnum, set->name);
    entry->id = spawn->id;
    place_at_point(survey, entry, (af_point){spawn->x, spawn->y});
    set_number(survey, entry, "count", spawn->count);
    entry_set(arena, entry, "range", "%" PRId32 "x%" PRId32, spawn->half_width, spawn->half_height);
    entry_set(arena, entry, "time", "%" PRIu32 "s", spawn->time);
    set_number(survey, entry, "percent", spawn->percent);
    set_number(survey, entry, "direction", spawn->direction);
    set_number(survey, entry, "z", spawn->z);
    entry_set(arena, entry, "aggressive", "%s", yes_or_no(spawn->aggressive));
}

static void add_spawns(struct survey *survey)
{
    START(survey, &SPAWNS);
    af_spawn_set set;
    af_spawn spawn;
    for (uint32_t i = 0; af_map_spawn_set(survey->map, i, &set) == AF_OK; i++)
        for (uint32_t k = 0; k < set.spawn_count; k++)
            if (af_map_spawn(survey->map, set.first_spawn + k, &spawn) == AF_OK)
                add_spawn(survey, &set, &spawn);
}

struct outline outline_map(struct arena *arena, const af_map *map)
{
    struct survey survey = {.arena = arena, .map = map, .info = af_map_describe(map)};
    add_settings(&survey);
    add_legacy_keys(&survey);
    add_textures(&survey);
    add_areas(&survey);
    add_objects(&survey);
    add_sounds(&survey);
    add_town(&survey);
    add_spawn_sets(&survey);
    add_spawns(&survey);
    outline_unknown_sections(arena, af_map_container(map), &survey.outline);
    return survey.outline;
}
