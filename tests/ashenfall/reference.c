#include "reference.h"

#include "fixture.h"

#include <math.h>
#include <stdlib.h>

struct plain_chunk {
    af_result has_heights, has_attrs, has_water;
    af_heights heights;
    af_attrs attrs;
    af_water water;
};

struct reference {
    af_size size;
    double scale;
    struct plain_chunk chunks[];
};

struct reference *reference_create(const af_map *map)
{
    af_size size = af_map_size(map);
    struct reference *reference =
        malloc(sizeof *reference + sizeof(struct plain_chunk) * size.width * size.height);
    MUST(reference ? AF_OK : AF_NO_MEMORY);
    reference->size = size;
    reference->scale = af_map_describe(af_map_ground_owner(map))->height_scale;
    for (uint32_t i = 0; i < size.width * size.height; i++) {
        af_chunk_pos pos = {i % size.width, i / size.width};
        struct plain_chunk *chunk = &reference->chunks[i];
        chunk->has_heights = af_map_read_heights(map, pos, &chunk->heights);
        chunk->has_attrs = af_map_read_attrs(map, pos, &chunk->attrs);
        chunk->has_water = af_map_read_water(map, pos, &chunk->water);
    }
    return reference;
}

void reference_free(struct reference *reference)
{
    free(reference);
}

static double between(uint32_t seed, uint32_t salt, double low, double high)
{
    return low + (high - low) * (fixture_noise(fixture_noise(seed, salt), salt) / 4294967296.0);
}

static const struct plain_chunk *chunk_at(const struct reference *reference, double x, double y)
{
    if (x < 0 || y < 0 || x >= reference->size.width * 25600.0 ||
        y >= reference->size.height * 25600.0)
        return NULL;
    return &reference
                ->chunks[(uint32_t)(y / 25600) * reference->size.width + (uint32_t)(x / 25600)];
}

static double plain_height(const struct reference *reference, const struct plain_chunk *chunk,
                           double x, double y)
{
    double u = x / 200 - (int)(x / 200), v = y / 200 - (int)(y / 200);
    const uint16_t *h = &chunk->heights.values[(int)(y / 200) % 128 * 129 + (int)(x / 200) % 128];
    double units = u + v <= 1 ? h[0] * (1 - u - v) + h[1] * u + h[129] * v
                              : h[130] * (u + v - 1) + h[1] * (1 - v) + h[129] * (1 - u);
    return units * reference->scale;
}

static bool query_agrees(const struct reference *reference, const af_ground *ground, float x,
                         float y)
{
    float height = 0;
    uint8_t attr = 0;
    af_water_sample water = {0};
    af_result got_height = af_ground_height(ground, x, y, &height);
    af_result got_attr = af_ground_attr(ground, x, y, &attr);
    af_result got_water = af_ground_water(ground, x, y, &water);
    const struct plain_chunk *chunk = chunk_at(reference, x, y);
    if (!chunk)
        return got_height == AF_OUTSIDE && got_attr == AF_OUTSIDE && got_water == AF_OUTSIDE;
    if (got_height != chunk->has_heights || got_attr != chunk->has_attrs ||
        got_water != chunk->has_water)
        return false;
    if (got_height == AF_OK && fabs(height - plain_height(reference, chunk, x, y)) > 0.004)
        return false;
    if (got_attr == AF_OK &&
        attr != chunk->attrs.values[(int)y / 100 % 256 * 256 + (int)x / 100 % 256])
        return false;
    if (got_water != AF_OK)
        return true;
    uint8_t number = chunk->water.cells[(int)y / 200 % 128 * 128 + (int)x / 200 % 128];
    if (number >= chunk->water.level_count)
        return !water.wet;
    return water.wet && water.level == chunk->water.levels[number] &&
           fabs(water.height - water.level * reference->scale) < 0.01;
}

uint32_t reference_check_queries(const struct reference *reference, const af_ground *ground,
                                 uint32_t count)
{
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < count; i++) {
        double x = between(i, 1, -300, reference->size.width * 25600.0 + 300);
        double y = between(i, 2, -300, reference->size.height * 25600.0 + 300);
        if (i % 8 == 0) /* exactly on the edge of a cell, a chunk or the map */
            x = floor(x / 6400 + 0.5) * 6400;
        wrong += !query_agrees(reference, ground, (float)x, (float)y);
    }
    return wrong;
}

struct vector {
    double x, y, z;
};

static struct vector minus(struct vector a, struct vector b)
{
    return (struct vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static struct vector cross(struct vector a, struct vector b)
{
    return (struct vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

struct line {
    struct vector origin, direction;
};

/* Moeller and Trumbore's test, which shares nothing with the library's. */
static double hit_triangle(const struct line *line, struct vector a, struct vector b,
                           struct vector c)
{
    const double slack = 1e-9;
    struct vector ab = minus(b, a), ac = minus(c, a), from = minus(line->origin, a);
    struct vector p = cross(line->direction, ac), q = cross(from, ab);
    double determinant = dot(ab, p);
    if (determinant == 0)
        return INFINITY;
    double u = dot(from, p) / determinant, v = dot(line->direction, q) / determinant;
    double distance = dot(ac, q) / determinant;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && distance >= 0 ? distance : INFINITY;
}

static double hit_cell(const struct reference *reference, const struct line *line, int x, int y)
{
    const struct plain_chunk *chunk = chunk_at(reference, x * 200.0, y * 200.0);
    if (!chunk || chunk->has_heights != AF_OK)
        return INFINITY;
    struct vector corners[4];
    for (int i = 0; i < 4; i++) {
        int u = i % 2, v = i / 2;
        corners[i] = (struct vector){(x + u) * 200.0, (y + v) * 200.0,
                                     chunk->heights.values[(y % 128 + v) * 129 + x % 128 + u] *
                                         reference->scale};
    }
    return fmin(hit_triangle(line, corners[0], corners[1], corners[2]),
                hit_triangle(line, corners[3], corners[2], corners[1]));
}

/* Tests both triangles of every cell within a cell of the line's shadow, in no useful order. */
static double brute_force(const struct reference *reference, const struct line *line)
{
    double nearest = INFINITY, columns = reference->size.width * 128.0;
    for (int y = 0; y < (int)reference->size.height * 128; y++) {
        double from = -1, to = columns;
        if (line->direction.y != 0) {
            double slope = line->direction.x / line->direction.y;
            double top = line->origin.x + (y * 200.0 - line->origin.y) * slope;
            from = fmax(from, fmin(top, top + 200 * slope) / 200 - 1);
            to = fmin(to, fmax(top, top + 200 * slope) / 200 + 1);
        } else if (fabs(y * 200.0 + 100 - line->origin.y) > 300) {
            continue;
        }
        for (int x = from <= to ? (int)from : 1; from <= to && x <= (int)to; x++)
            nearest = fmin(nearest, hit_cell(reference, line, x, y));
    }
    return nearest;
}

static af_ray make_ray(const struct reference *reference, uint32_t seed)
{
    double x = between(seed, 3, 0, reference->size.width * 25600.0);
    double y = between(seed, 4, 0, reference->size.height * 25600.0);
    const struct plain_chunk *chunk = chunk_at(reference, x, y);
    double z = chunk->has_heights == AF_OK ? plain_height(reference, chunk, x, y) : 10000;
    struct vector aim = {between(seed, 5, -1, 1), between(seed, 6, -1, 1), between(seed, 7, -1, 0)};
    double back = between(seed, 8, 100, 20000);
    switch (seed % 6) {
    case 1:
        aim.z = between(seed, 7, -0.02, 0.01);
        z += between(seed, 9, 1, 300);
        break;
    case 2: /* on a vertex half of the time */
        aim = (struct vector){0, 0, -1};
        x = seed % 12 == 2 ? floor(x / 200) * 200 : x;
        y = seed % 12 == 2 ? floor(y / 200) * 200 : y;
        break;
    case 3:
        aim.z *= 0.2;
        back = between(seed, 8, 2e5, 3e6);
        break;
    case 4:
        aim = (struct vector){aim.x, 0, aim.z * 0.1};
        y = floor(y / 3200) * 3200;
        break;
    case 5:
        aim.z = -aim.z;
        break;
    default:
        break;
    }
    return (af_ray){
        {(float)(x - aim.x * back), (float)(y - aim.y * back), (float)(z - aim.z * back)},
        {(float)aim.x, (float)aim.y, (float)aim.z},
        seed % 7 == 0 ? (float)(back * 0.7) : 0};
}

struct ray_tally reference_check_rays(const struct reference *reference, const af_ground *ground,
                                      uint32_t count)
{
    struct ray_tally tally = {0};
    for (uint32_t i = 0; i < count; i++) {
        af_ray ray = make_ray(reference, i);
        struct vector aim = {ray.direction.x, ray.direction.y, ray.direction.z};
        double length = sqrt(dot(aim, aim));
        struct line line = {{ray.origin.x, ray.origin.y, ray.origin.z},
                            {aim.x / length, aim.y / length, aim.z / length}};
        double expected = brute_force(reference, &line);
        af_hit hit;
        af_result result = af_ground_pick(ground, &ray, &hit);
        if (expected == INFINITY || (ray.max_distance > 0 && expected > ray.max_distance)) {
            tally.misses++;
            tally.wrong += result != AF_ABSENT;
        } else {
            double z = line.origin.z + line.direction.z * expected;
            tally.hits++;
            tally.wrong += result != AF_OK || fabs(hit.position.z - z) > 0.01 ||
                           fabs(hit.distance - expected) > 0.01 + expected * 1e-7;
        }
    }
    return tally;
}
