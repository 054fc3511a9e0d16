/* Questions about one point. */
#include "ground.h"

#include <math.h>

/* A point in whole centimetres. */
typedef struct {
    uint32_t x, y;
} spot;

static af_result locate(const af_ground *ground, float x, float y, af_layer layer, spot *out)
{
    af_size size = ground->arrays.chunks;
    /* Written so that NaN is outside. */
    if (!(x >= 0 && y >= 0 && x < (float)(size.width * AF_CHUNK_UNITS) &&
          y < (float)(size.height * AF_CHUNK_UNITS)))
        return AF_OUTSIDE;
    *out = (spot){(uint32_t)x, (uint32_t)y};
    af_chunk_pos pos = {out->x / AF_CHUNK_UNITS, out->y / AF_CHUNK_UNITS};
    return chunk_has(ground, pos, layer) ? AF_OK : AF_ABSENT;
}

static af_result find_facet(const af_ground *ground, float x, float y, afi_facet *facet,
                            double *height)
{
    spot point;
    TRY(locate(ground, x, y, AF_LAYER_HEIGHT, &point));
    uint32_t cell_x = point.x / AF_CELL_UNITS, cell_y = point.y / AF_CELL_UNITS;
    double u = (double)x / AF_CELL_UNITS - cell_x, v = (double)y / AF_CELL_UNITS - cell_y;
    *facet = cell_facet(ground, cell_x, cell_y, u + v > 1);
    *height = facet->base + facet->per_x * u + facet->per_y * v;
    return AF_OK;
}

af_result af_ground_height(const af_ground *ground, float x, float y, float *out)
{
    afi_facet facet;
    double height;
    TRY(find_facet(ground, x, y, &facet, &height));
    *out = (float)height;
    return AF_OK;
}

af_vec3 afi_facet_normal(afi_facet facet)
{
    double length =
        sqrt(facet.per_x * facet.per_x + facet.per_y * facet.per_y + AF_CELL_UNITS * AF_CELL_UNITS);
    return (af_vec3){(float)(-facet.per_x / length), (float)(-facet.per_y / length),
                     (float)(AF_CELL_UNITS / length)};
}

af_result af_ground_normal(const af_ground *ground, float x, float y, af_vec3 *out)
{
    afi_facet facet;
    double height;
    TRY(find_facet(ground, x, y, &facet, &height));
    *out = afi_facet_normal(facet);
    return AF_OK;
}

static af_result read_byte(const af_ground *ground, float x, float y, af_layer layer, uint8_t *out)
{
    spot point;
    TRY(locate(ground, x, y, layer, &point));
    *out = *plane_at(&ground->planes[layer], point.x / AF_TILE_UNITS, point.y / AF_TILE_UNITS);
    return AF_OK;
}

af_result af_ground_tile(const af_ground *ground, float x, float y, uint8_t *out)
{
    return read_byte(ground, x, y, AF_LAYER_TILE, out);
}

af_result af_ground_attr(const af_ground *ground, float x, float y, uint8_t *out)
{
    return read_byte(ground, x, y, AF_LAYER_ATTR, out);
}

af_result af_ground_water(const af_ground *ground, float x, float y, af_water_sample *out)
{
    spot point;
    TRY(locate(ground, x, y, AF_LAYER_WATER, &point));
    *out = water_sample(ground, level_at(ground, point.x / AF_CELL_UNITS, point.y / AF_CELL_UNITS));
    return AF_OK;
}
