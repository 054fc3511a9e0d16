/* Ray against terrain. The quadtree discards whatever the ray passes over or under, and inside a
 * patch it walks from cell to cell (Amanatides and Woo, 1987). Over one triangle the ray's
 * clearance is linear, so a hit is a change of sign, and no ray slips between two triangles. */
#include "ground.h"

#include <float.h>
#include <math.h>

/* Centimetres. A clearance this small is a touch; it absorbs rounding at the edges of cells. */
#define TOUCH 1e-6
/* Centimetres of slack above and below a node, so that a flat one still has a volume. */
#define NODE_SLACK 1e-2

enum {
    X,
    Y,
    Z,
    AXES
};

/* Distances along the ray, in centimetres. */
typedef struct {
    double enter, leave;
} span;

typedef struct {
    const af_ground *ground;
    double origin[AXES], step[AXES]; /* x and y in cells, z in centimetres */
    double inverse[AXES];            /* 1 / step, or 0 where the step is 0 */
    double limit;                    /* the nearest hit so far, or the ray's end */
    bool found;
    afi_facet facet;
} search;

static double coordinate(const search *ray, int axis, double distance)
{
    return ray->origin[axis] + ray->step[axis] * distance;
}

static inline span overlap(span a, span b)
{
    return (span){a.enter > b.enter ? a.enter : b.enter, a.leave < b.leave ? a.leave : b.leave};
}

static inline bool clip(const search *ray, int axis, double low, double high, span *range)
{
    if (ray->inverse[axis] == 0)
        return ray->origin[axis] >= low && ray->origin[axis] <= high &&
               range->enter <= range->leave;
    double a = (low - ray->origin[axis]) * ray->inverse[axis];
    double b = (high - ray->origin[axis]) * ray->inverse[axis];
    *range = overlap(*range, (span){a < b ? a : b, a > b ? a : b});
    return range->enter <= range->leave;
}

static double clearance(const search *ray, afi_facet facet, const uint32_t cell[2], double distance)
{
    double u = coordinate(ray, X, distance) - cell[X], v = coordinate(ray, Y, distance) - cell[Y];
    return coordinate(ray, Z, distance) - (facet.base + facet.per_x * u + facet.per_y * v);
}

static bool cross_facet(search *ray, const uint32_t cell[2], bool far, span range)
{
    afi_facet facet = cell_facet(ray->ground, cell[X], cell[Y], far);
    double before = clearance(ray, facet, cell, range.enter);
    double after = clearance(ray, facet, cell, range.leave);
    if ((before > TOUCH && after > TOUCH) || (before < -TOUCH && after < -TOUCH))
        return false;
    double share = fabs(before) <= TOUCH ? 0 : fabs(after) <= TOUCH ? 1 : before / (before - after);
    ray->limit = range.enter + (range.leave - range.enter) * share;
    ray->facet = facet;
    ray->found = true;
    return true;
}

static bool cross_cell(search *ray, const uint32_t cell[2], span range)
{
    /* u + v - 1, which is 0 on the diagonal. */
    double start = ray->origin[X] - cell[X] + ray->origin[Y] - cell[Y] - 1;
    double slope = ray->step[X] + ray->step[Y];
    double before = start + slope * range.enter, after = start + slope * range.leave;
    if ((before > 0) == (after > 0))
        return cross_facet(ray, cell, before > 0, range);
    double diagonal = range.enter + (range.leave - range.enter) * before / (before - after);
    return cross_facet(ray, cell, before > 0, (span){range.enter, diagonal}) ||
           cross_facet(ray, cell, after > 0, (span){diagonal, range.leave});
}

/* Most cells of a walk are passed over, which this sees at a fraction of cross_cell's cost. */
static bool clears_cell(const search *ray, const uint32_t cell[2], span range)
{
    size_t stride = ray->ground->planes[AF_LAYER_HEIGHT].width;
    const uint16_t *corner = ray->ground->arrays.heights + cell[Y] * stride + cell[X];
    uint32_t highest =
        max_u32(max_u32(corner[0], corner[1]), max_u32(corner[stride], corner[stride + 1]));
    double scale = ray->ground->arrays.height_scale;
    double lowest = coordinate(ray, Z, ray->step[Z] < 0 ? range.leave : range.enter);
    return scale >= 0 && lowest > highest * scale + NODE_SLACK;
}

static double exit_distance(const search *ray, int axis, uint32_t cell)
{
    if (ray->inverse[axis] == 0)
        return DBL_MAX;
    return (cell + (ray->step[axis] > 0) - ray->origin[axis]) * ray->inverse[axis];
}

static void walk_patch(search *ray, const uint32_t patch[2], span range)
{
    uint32_t cell[2], strides[2];
    for (int axis = X; axis <= Y; axis++) {
        strides[axis] = ray->step[axis] > 0 ? 1 : UINT32_MAX;
        uint32_t first = patch[axis] * AF_PATCH_CELLS;
        double offset = coordinate(ray, axis, range.enter) - first;
        cell[axis] = first + (offset >= AF_PATCH_CELLS ? AF_PATCH_CELLS - 1
                              : offset > 0             ? (uint32_t)offset
                                                       : 0);
    }
    while (cell[X] / AF_PATCH_CELLS == patch[X] && cell[Y] / AF_PATCH_CELLS == patch[Y]) {
        double exits[2] = {exit_distance(ray, X, cell[X]), exit_distance(ray, Y, cell[Y])};
        bool across = exits[X] <= exits[Y];
        double leave = across ? exits[X] : exits[Y];
        leave = leave < range.leave ? leave : range.leave;
        leave = leave > range.enter ? leave : range.enter;
        span inside = {range.enter, leave};
        if ((!clears_cell(ray, cell, inside) && cross_cell(ray, cell, inside)) ||
            leave >= range.leave)
            return;
        range.enter = leave;
        cell[X] += across ? strides[X] : 0;
        cell[Y] += across ? 0 : strides[Y];
    }
}

/* The parts of `range` on the low and the high side of a plane. Both include the plane itself. */
static inline void split(const search *ray, int axis, double plane, span range, span halves[2])
{
    static const span nowhere = {DBL_MAX, 0};
    if (ray->inverse[axis] == 0) {
        halves[0] = ray->origin[axis] <= plane ? range : nowhere;
        halves[1] = ray->origin[axis] >= plane ? range : nowhere;
        return;
    }
    double crossing = (plane - ray->origin[axis]) * ray->inverse[axis];
    bool backwards = ray->step[axis] < 0;
    halves[backwards] = overlap(range, (span){0, crossing});
    halves[!backwards] = overlap(range, (span){crossing, DBL_MAX});
}

static inline bool clip_to_heights(const search *ray, af_height_range node, span *range)
{
    double scale = ray->ground->arrays.height_scale;
    double low = scale * (scale < 0 ? node.max : node.min);
    double high = scale * (scale < 0 ? node.min : node.max);
    return node.min <= node.max && clip(ray, Z, low - NODE_SLACK, high + NODE_SLACK, range);
}

/* `range` is the part of the ray inside this node's box. Which children it meets is hard for a
 * processor to predict, so all four are tested without a branch before any is entered. */
static void visit(search *ray, uint32_t depth, uint32_t x, uint32_t y, span range)
{
    if (depth == 0) {
        walk_patch(ray, (const uint32_t[]){x, y}, range);
        return;
    }
    const af_quadtree_level *level = &ray->ground->levels[--depth];
    double side = (uint32_t)AF_PATCH_CELLS << depth;
    span columns[2], rows[2], inside[4];
    split(ray, X, (2 * x + 1) * side, range, columns);
    split(ray, Y, (2 * y + 1) * side, range, rows);

    uint32_t nearest = (ray->step[X] < 0 ? 1u : 0u) | (ray->step[Y] < 0 ? 2u : 0u);
    uint32_t met[4], count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t child = met[count] = i ^ nearest;
        uint32_t child_x = 2 * x + (child & 1), child_y = 2 * y + (child >> 1);
        if (child_x >= level->width || child_y >= level->height)
            continue;
        inside[child] = overlap(columns[child & 1], rows[child >> 1]);
        count +=
            clip_to_heights(ray, level->nodes[child_y * level->width + child_x], &inside[child]);
    }
    /* Near children first: once one is hit, the limit discards the others. */
    for (uint32_t i = 0; i < count; i++) {
        span rest = overlap(inside[met[i]], (span){0, ray->limit});
        if (rest.enter <= rest.leave)
            visit(ray, depth, 2 * x + (met[i] & 1), 2 * y + (met[i] >> 1), rest);
    }
}

af_result af_ground_pick(const af_ground *ground, const af_ray *ray, af_hit *out)
{
    const double origin[AXES] = {ray->origin.x, ray->origin.y, ray->origin.z};
    const double direction[AXES] = {ray->direction.x, ray->direction.y, ray->direction.z};
    const double units[AXES] = {AF_CELL_UNITS, AF_CELL_UNITS, 1};
    double length = sqrt(direction[X] * direction[X] + direction[Y] * direction[Y] +
                         direction[Z] * direction[Z]);
    if (!(length > 0 && length <= DBL_MAX && ray->max_distance >= 0) ||
        !(fabs(origin[X] + origin[Y] + origin[Z]) <= DBL_MAX))
        return AF_INVALID_ARGUMENT;
    if (!(fabsf(ground->arrays.height_scale) <= FLT_MAX))
        return AF_ABSENT;

    search state = {.ground = ground, .limit = ray->max_distance > 0 ? ray->max_distance : FLT_MAX};
    for (int axis = X; axis < AXES; axis++) {
        state.origin[axis] = origin[axis] / units[axis];
        state.step[axis] = direction[axis] / length / units[axis];
        state.inverse[axis] = state.step[axis] == 0 ? 0 : 1 / state.step[axis];
    }
    uint32_t top = ground->depth - 1;
    double side = (uint32_t)AF_PATCH_CELLS << top;
    span range = {0, state.limit};
    if (clip(&state, X, 0, side, &range) && clip(&state, Y, 0, side, &range) &&
        clip_to_heights(&state, ground->levels[top].nodes[0], &range))
        visit(&state, top, 0, 0, range);
    if (!state.found)
        return AF_ABSENT;
    *out = (af_hit){
        .position = {(float)(coordinate(&state, X, state.limit) * AF_CELL_UNITS),
                     (float)(coordinate(&state, Y, state.limit) * AF_CELL_UNITS),
                     (float)coordinate(&state, Z, state.limit)},
        .normal = afi_facet_normal(state.facet),
        .distance = (float)state.limit,
    };
    return AF_OK;
}
