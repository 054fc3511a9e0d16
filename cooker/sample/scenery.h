/* What stands on the ground: buildings, trees, rocks and sounds, and their property files. */
#pragma once

#include "legacy_importers/formats/area_data.h"
#include "sample/colour.h"
#include "sample/ground.h"
#include "sample/output.h"

enum prop {
    PROP_OAK,
    PROP_PINE,
    PROP_BOULDER,
    PROP_HOUSE,
    PROP_STALL,
    PROP_PILLAR,
    PROP_BIRDSONG,
    PROP_WATER_SOUND,
    PROP_COUNT,
};

/* How an object looks from above. */
struct footprint {
    int radius; /* metres */
    bool solid; /* square, and blocks the way */
    struct colour colour;
};

struct scenery {
    struct object_rows objects;
    struct ambience_rows ambience;
};

/* Everything that stands in the chunk. It blocks the ground under what is solid. */
struct scenery scenery_make(struct arena *arena, struct ground *ground);
/* An object on the ground at a point, in metres from the map's base. */
af_object scenery_object(const struct sample_map *map, enum prop prop, af_point point);
struct footprint scenery_footprint(const af_object *object);
/* The tile under an object, from the chunk's corner. */
af_point scenery_tile(const struct ground *ground, const af_object *object);
/* The first house of the town, in metres from the map's base. */
af_point scenery_house(const struct sample_map *map);

void scenery_write_properties(struct sample_output *output);
