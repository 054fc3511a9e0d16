/* Objects and sounds. Their order means nothing, so both sides are sorted and then walked. */
#include "rules/verify/compare.h"

#include "rules/outputs.h"

enum {
    OBJECT_VALUES = 16 + AF_MAX_PORTALS,
};

/* All that the source says of an object or a sound, as numbers. */
struct record {
    double values[OBJECT_VALUES];
    const struct filed_object *filed;
};

struct records {
    LIST_OF(struct record);
};

static struct record record_of(const struct filed_object *filed)
{
    const af_object *o = &filed->object;
    struct record record = {{filed->is_sound, o->position.x, o->position.y, o->position.z,
                             o->property_crc, o->yaw, o->pitch, o->roll, o->height_bias,
                             o->has_scale, o->scale.x, o->scale.y, o->scale.z, filed->sound.range,
                             filed->sound.full_volume, o->portal_count},
                            filed};
    for (uint32_t i = 0; i < o->portal_count && i < AF_MAX_PORTALS; i++)
        record.values[OBJECT_VALUES - AF_MAX_PORTALS + i] = o->portals[i];
    return record;
}

static int compare_records(const void *left, const void *right)
{
    const struct record *a = left, *b = right;
    for (size_t i = 0; i < OBJECT_VALUES; i++)
        if (a->values[i] != b->values[i])
            return a->values[i] < b->values[i] ? -1 : 1;
    return 0;
}

static struct records sorted_records(const struct filed_objects *objects, struct arena *arena)
{
    struct records records = {ARENA_NEW(arena, struct record, objects->count), objects->count};
    for (size_t i = 0; i < objects->count; i++)
        records.items[i] = record_of(&objects->items[i]);
    LIST_SORT(&records, compare_records);
    return records;
}

static uint32_t chunk_along(double centimetres, uint32_t chunks)
{
    double chunk = centimetres / AF_CHUNK_UNITS;
    if (chunk >= chunks)
        return chunks - 1;
    return chunk > 0 ? (uint32_t)chunk : 0;
}

static bool is_filed_where_it_stands(const struct filed_object *filed, af_size size)
{
    return filed->chunk.x == chunk_along(filed->object.position.x, size.width) &&
           filed->chunk.y == chunk_along(-filed->object.position.y, size.height);
}

static void report(struct comparison *comparison, const struct filed_object *filed,
                   const char *fault)
{
    const af_object *object = &filed->object;
    const char *file =
        filed->file ? filed->file : map_output(&comparison->step->arena, comparison->entry->name);
    mismatch(comparison,
             place_on_map(AT(.file = file, .line = filed->line), object->position.x,
                          -object->position.y),
             "the %s of property %u at %.0f %.0f %s", filed->is_sound ? "sound" : "object",
             object->property_crc, object->position.x, object->position.y, fault);
}

void compare_objects(struct comparison *comparison)
{
    struct arena *arena = &comparison->step->arena;
    af_size size = af_map_size(comparison->map);
    struct filed_objects in_source = legacy_read_objects(&comparison->legacy, size);
    struct filed_objects in_output = cooked_objects(comparison->map, arena);
    if (in_source.unreadable)
        mismatch(comparison, AT(.file = in_source.unreadable), UNREADABLE_SOURCE);
    struct records source = sorted_records(&in_source, arena);
    struct records output = sorted_records(&in_output, arena);

    for (size_t s = 0, o = 0; s < source.count || o < output.count;) {
        int order = s == source.count   ? 1
                    : o == output.count ? -1
                                        : compare_records(&source.items[s], &output.items[o]);
        if (order < 0) {
            report(comparison, source.items[s++].filed, "is not in the output with these values");
        } else if (order > 0) {
            report(comparison, output.items[o++].filed, "is not in the source with these values");
        } else {
            const struct filed_object *was = source.items[s++].filed, *is = output.items[o++].filed;
            tally(comparison, was->is_sound ? TALLY_SOUNDS : TALLY_OBJECTS, 1);
            tally(comparison, TALLY_MOVED_OBJECTS, !is_filed_where_it_stands(was, size));
            if (!is_filed_where_it_stands(is, size))
                report(comparison, is, "is filed under a chunk that it does not stand on");
        }
    }
}
