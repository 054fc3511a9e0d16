#include "builder.h"

typedef struct {
    disk_spawn record;
    disk_spawn_extension extension;
} stored_spawn;

/* A value that does not fit leaves 0 in the record, and sends the reader to the side table. */
static int16_t narrow_field(int32_t value, uint8_t *flags)
{
    if (value >= INT16_MIN && value <= INT16_MAX)
        return (int16_t)value;
    *flags |= SPAWN_EXTENDED;
    return 0;
}

static stored_spawn narrow(const af_spawn *spawn)
{
    stored_spawn stored = {
        .record = {.x = spawn->x,
                   .y = spawn->y,
                   .vnum = spawn->vnum,
                   .time = spawn->time,
                   .type = spawn->type,
                   .flags = spawn->aggressive ? SPAWN_AGGRESSIVE : 0},
        .extension = {0, spawn->half_width, spawn->half_height, spawn->z, spawn->direction,
                      spawn->percent, spawn->count},
    };
    disk_spawn *record = &stored.record;
    record->half_width = narrow_field(spawn->half_width, &record->flags);
    record->half_height = narrow_field(spawn->half_height, &record->flags);
    record->z = narrow_field(spawn->z, &record->flags);
    record->direction = narrow_field(spawn->direction, &record->flags);
    record->percent = narrow_field(spawn->percent, &record->flags);
    record->count = narrow_field(spawn->count, &record->flags);
    return stored;
}

uint32_t afi_spawn_hash(const char *set_name, const af_spawn *spawn)
{
    stored_spawn stored = narrow(spawn);
    return af_crc32(af_crc32(0, set_name, strlen(set_name)), &stored, sizeof stored);
}

static af_result write_spawn(afi_draft *draft, afi_ids *ids, const char *set_name,
                             const af_spawn *spawn)
{
    stored_spawn stored = narrow(spawn);
    stored.record.id = spawn->id;
    if (!spawn->id)
        TRY(afi_ids_derive(ids, afi_spawn_hash(set_name, spawn), &stored.record.id));
    stored.extension.index = VECTOR_COUNT(draft->tables[SECTION_SPWN], disk_spawn);
    if (stored.record.flags & SPAWN_EXTENDED)
        TRY(VECTOR_PUSH(draft->tables[SECTION_SPWX], stored.extension));
    return VECTOR_PUSH(draft->tables[SECTION_SPWN], stored.record);
}

static af_result write_sets(const af_builder *builder, afi_draft *draft, afi_ids *ids)
{
    const afi_spawn *spawns = VECTOR_ITEMS(builder->spawns, afi_spawn);
    uint32_t count = VECTOR_COUNT(builder->spawns, afi_spawn);
    for (uint32_t i = 0; i < count; i++)
        if (spawns[i].spawn.id)
            TRY(afi_ids_claim(ids, spawns[i].spawn.id));

    uint32_t next = 0;
    for (uint32_t i = 0; i < VECTOR_COUNT(builder->sets, af_spawn_set); i++) {
        const af_spawn_set *set = &VECTOR_ITEMS(builder->sets, af_spawn_set)[i];
        disk_spawn_set record = {.flags = set->boot ? SET_BOOT : 0, .first_spawn = next};
        record.name = draft_string(draft, set->name);
        record.path = draft_string(draft, set->path);
        for (; next < count && spawns[next].set == i; next++)
            TRY(write_spawn(draft, ids, set->name, &spawns[next].spawn));
        record.spawn_count = next - record.first_spawn;
        TRY(VECTOR_PUSH(draft->tables[SECTION_SETS], record));
    }
    return AF_OK;
}

af_result afi_write_spawns(const af_builder *builder, afi_draft *draft)
{
    afi_ids ids = {0};
    af_result result = write_sets(builder, draft, &ids);
    afi_ids_free(&ids);
    return result;
}
