/* Filing objects and ambience under their chunks, in an order that only their content decides. */
#include "builder.h"

typedef struct {
    uint32_t chunk;
    af_object_record record;
    disk_object_extension extension;
} filed_object;

typedef struct {
    uint32_t chunk;
    af_ambience record;
} filed_ambience;

/* Maps a float's bits to a number that sorts as the float does, and sorts NaNs too. */
static uint32_t float_rank(const float *value)
{
    uint32_t bits = load_u32((const uint8_t *)value);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

/* From north to south, from west to east, and then upwards. */
static int compare_positions(const af_vec3 *a, const af_vec3 *b)
{
    int order = compare_u32(float_rank(&b->y), float_rank(&a->y));
    order = order ? order : compare_u32(float_rank(&a->x), float_rank(&b->x));
    return order ? order : compare_u32(float_rank(&a->z), float_rank(&b->z));
}

/* Both filed types start with a chunk and a position, and have no padding. */
static int compare_filed(const uint8_t *a, const uint8_t *b, size_t size)
{
    const filed_ambience *first = (const void *)a, *second = (const void *)b;
    int order = compare_u32(first->chunk, second->chunk);
    order = order ? order : compare_positions(&first->record.position, &second->record.position);
    return order ? order : memcmp(a, b, size);
}

static int compare_objects(const void *a, const void *b)
{
    return compare_filed(a, b, sizeof(filed_object));
}

static int compare_ambience(const void *a, const void *b)
{
    return compare_filed(a, b, sizeof(filed_ambience));
}

static uint32_t chunk_index(const af_builder *builder, af_vec3 position)
{
    af_size size = own_size(&builder->info);
    return size_index(size, af_chunk_under(size, position));
}

static filed_object narrow(const af_object *object)
{
    filed_object filed = {
        .record = {.position = object->position,
                   .yaw = object->yaw,
                   .pitch = object->pitch,
                   .roll = object->roll,
                   .height_bias = object->height_bias,
                   .property_crc = object->property_crc,
                   .id = object->id,
                   .portal_count = (uint8_t)object->portal_count},
        .extension.scale = object->has_scale ? object->scale : (af_vec3){1, 1, 1},
    };
    if (object->has_scale)
        filed.record.flags = AF_OBJECT_EXTENDED | AF_OBJECT_SCALED;
    for (uint32_t i = 0; i < object->portal_count; i++) {
        int32_t portal = filed.extension.portals[i] = object->portals[i];
        if (portal >= 0 && portal <= UINT8_MAX)
            filed.record.portals[i] = (uint8_t)portal;
        else
            filed.record.flags |= AF_OBJECT_EXTENDED;
    }
    return filed;
}

static uint32_t filed_hash(filed_object filed)
{
    filed.record.id = 0;
    return af_crc32(af_crc32(0, &filed.record, sizeof filed.record), &filed.extension,
                    sizeof filed.extension);
}

uint32_t afi_object_hash(const af_object *object)
{
    return filed_hash(narrow(object));
}

static af_result sort_and_name(afi_vector *filed, afi_ids *ids)
{
    filed_object *objects = VECTOR_ITEMS(*filed, filed_object);
    uint32_t count = VECTOR_COUNT(*filed, filed_object);
    afi_vector_sort(filed, sizeof *objects, compare_objects);
    for (uint32_t i = 0; i < count; i++)
        if (objects[i].record.id)
            TRY(afi_ids_claim(ids, objects[i].record.id));
    if (ids->taken.count == count)
        return AF_OK;
    for (uint32_t i = 0; i < count; i++)
        if (!objects[i].record.id)
            TRY(afi_ids_derive(ids, filed_hash(objects[i]), &objects[i].record.id));
    /* The new IDs break ties, as they will when this file is next rebuilt. */
    afi_vector_sort(filed, sizeof *objects, compare_objects);
    return AF_OK;
}

af_result afi_write_objects(const af_builder *builder, afi_draft *draft, disk_chunk *chunks)
{
    afi_vector filed = {0};
    for (uint32_t i = 0; i < VECTOR_COUNT(builder->objects, af_object); i++) {
        filed_object object = narrow(&VECTOR_ITEMS(builder->objects, af_object)[i]);
        object.chunk = chunk_index(builder, object.record.position);
        VECTOR_PUSH(filed, object);
    }
    afi_ids ids = {0};
    af_result result = filed.failed ? AF_NO_MEMORY : sort_and_name(&filed, &ids);
    for (uint32_t i = 0; i < VECTOR_COUNT(filed, filed_object); i++) {
        filed_object *object = &VECTOR_ITEMS(filed, filed_object)[i];
        chunks[object->chunk].object_count++;
        VECTOR_PUSH(draft->tables[SECTION_INST], object->record);
        object->extension.index = i;
        if (object->record.flags & AF_OBJECT_EXTENDED)
            VECTOR_PUSH(draft->tables[SECTION_INSX], object->extension);
    }
    afi_ids_free(&ids);
    afi_vector_free(&filed);
    return result;
}

af_result afi_write_ambience(const af_builder *builder, afi_draft *draft, disk_chunk *chunks)
{
    afi_vector filed = {0};
    for (uint32_t i = 0; i < VECTOR_COUNT(builder->ambience, af_ambience); i++) {
        filed_ambience ambience = {.record = VECTOR_ITEMS(builder->ambience, af_ambience)[i]};
        ambience.chunk = chunk_index(builder, ambience.record.position);
        VECTOR_PUSH(filed, ambience);
    }
    af_result result = vector_status(&filed);
    afi_vector_sort(&filed, sizeof(filed_ambience), compare_ambience);
    for (uint32_t i = 0; i < VECTOR_COUNT(filed, filed_ambience); i++) {
        const filed_ambience *ambience = &VECTOR_ITEMS(filed, filed_ambience)[i];
        chunks[ambience->chunk].ambience_count++;
        VECTOR_PUSH(draft->tables[SECTION_AMBI], ambience->record);
    }
    afi_vector_free(&filed);
    return result;
}
