/* An open map. */
#pragma once

#include "../codec/codec.h"

struct af_map {
    af_container container;
    af_map_info info;
    af_size server_grid; /* SATR's, in sectrees */
    af_map *parent;
};

/* The size that this file gives itself, which for an alias is not its ground's. */
static inline af_size own_size(const af_map_info *info)
{
    return (af_size){info->width, info->height};
}

static inline uint32_t record_count(const af_map *map, section_kind kind)
{
    return map ? map->container.sections[kind].count : 0;
}
