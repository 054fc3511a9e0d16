/* The shape of the ground, as a function of position. Lengths are in metres. A vale and its coast
 * are one landscape, whose x is 0 where they meet. */
#pragma once

#include "sample/plan.h"

#define HEIGHT_UNITS_PER_METRE 200.0F /* at the usual HeightScale of 0.5 */
#define SEA_METRES ((float)SAMPLE_SEA_LEVEL / HEIGHT_UNITS_PER_METRE)

struct land {
    float height;
    float water; /* the surface's height; the ground is wet where it is lower */
    float road;  /* distance from the middle of the nearest road */
    float town;  /* distance from the middle of the nearest town */
    float woods; /* above 0 in woodland */
    float lush;  /* above 0 where the grass is green, not dry */
};

/* `x` and `y` are from the map's base. */
struct land land_at(const struct sample_map *map, float x, float y);

/* From the map's base. The ground is flat and open for 30 metres around. */
af_point land_town(const struct sample_map *map);
