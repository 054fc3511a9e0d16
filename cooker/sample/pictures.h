/* A chunk's minimap and baked shadows, lit from the north-west. */
#pragma once

#include "sample/scenery.h"

struct pictures {
    struct bytes minimap_dds, shadow_dds, shadow_raw;
};

struct pictures pictures_make(struct arena *arena, const struct ground *ground,
                              const struct object_rows *objects);
