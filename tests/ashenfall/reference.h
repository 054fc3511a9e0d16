/* Plain answers from a map's chunks, one at a time, to hold the ground's answers against. */
#pragma once

#include <ashenfall.h>

struct reference;

struct reference *reference_create(const af_map *map);
void reference_free(struct reference *reference);

/* Each makes `count` random queries or rays and returns how many answers were wrong. */
uint32_t reference_check_queries(const struct reference *reference, const af_ground *ground,
                                 uint32_t count);

struct ray_tally {
    uint32_t hits, misses, wrong;
};

/* The rays are steep, grazing, vertical, from far outside, along an axis, and from below. */
struct ray_tally reference_check_rays(const struct reference *reference, const af_ground *ground,
                                      uint32_t count);
