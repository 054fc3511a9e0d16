/* The sea rule. A level with 1/8 of the perimeter is sure to survive in a Misra-Gries summary of
 * eight counters, so two walks around the map settle it with no allocation. */
#include "ground.h"

enum {
    SEA_SHARE = 8
};

typedef struct {
    int32_t level;
    uint32_t count;
} candidate;

static uint32_t perimeter_length(const afi_plane *water)
{
    return 2 * water->width + 2 * (water->height - 2);
}

/* The north and south rows, and then the rest of the west and east columns. */
static int32_t perimeter_level(const af_ground *ground, uint32_t index)
{
    const afi_plane *water = &ground->planes[AF_LAYER_WATER];
    uint32_t along = index / 2, far_side = index % 2;
    if (along < water->width)
        return level_at(ground, along, far_side * (water->height - 1));
    return level_at(ground, far_side * (water->width - 1), along - water->width + 1);
}

static void vote(candidate *candidates, int32_t level)
{
    candidate *place = NULL;
    for (int i = 0; i < SEA_SHARE; i++) {
        if (candidates[i].level == level) {
            place = &candidates[i];
            break;
        }
        if (candidates[i].count == 0)
            place = &candidates[i];
    }
    if (place)
        *place = (candidate){level, place->count + 1};
    else
        for (int i = 0; i < SEA_SHARE; i++)
            candidates[i].count--;
}

af_water_sample af_ground_sea(const af_ground *ground)
{
    uint32_t length = perimeter_length(&ground->planes[AF_LAYER_WATER]);
    candidate candidates[SEA_SHARE] = {{0}};
    for (uint32_t i = 0; i < length; i++)
        if (perimeter_level(ground, i) != AF_LEVEL_DRY)
            vote(candidates, perimeter_level(ground, i));

    candidate best = {AF_LEVEL_DRY, 0};
    for (int c = 0; c < SEA_SHARE; c++) {
        candidate exact = {candidates[c].level, 0};
        for (uint32_t i = 0; candidates[c].count && i < length; i++)
            exact.count += perimeter_level(ground, i) == exact.level;
        if (exact.count > best.count || (exact.count == best.count && exact.level < best.level))
            best = exact;
    }
    return water_sample(ground, best.count * SEA_SHARE >= length ? best.level : AF_LEVEL_DRY);
}
