#pragma once

#include "../core/container.h"

struct af_world {
    af_container container;
};

/* The hash that a placement's ID is derived from. */
uint32_t afi_placement_hash(const af_placement *placement);
