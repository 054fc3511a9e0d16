/* The ground's textures, and the texture sets that name them. */
#pragma once

#include "sample/colour.h"
#include "sample/output.h"
#include "sample/plan.h"

/* Slots of the outdoor texture set. */
enum {
    SLOT_GRASS = 1,
    SLOT_HEATH,
    SLOT_WOODS,
    SLOT_SAND,
    SLOT_ROAD,
    SLOT_ROCK,
    SLOT_SNOW,
    SLOT_PAVING,
};

/* Slots of the crypt's. */
enum {
    SLOT_CRYPT_FLOOR = 1,
    SLOT_CRYPT_WALL,
    SLOT_CRYPT_MOSS,
};

/* As setting.txt names it. */
const char *textures_set_name(enum terrain terrain);
/* How a slot looks from far away. */
struct colour textures_mean_colour(enum terrain terrain, unsigned slot);

void textures_write(struct sample_output *output, uint32_t seed);
