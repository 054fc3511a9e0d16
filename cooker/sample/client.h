/* The sample's client tree. */
#pragma once

#include "sample/output.h"
#include "sample/plan.h"

/* The map's folder, if it has one. Fills in its `spots`. */
void client_write_map(struct sample_output *output, const struct sample_map *map);
void client_write_atlas(struct sample_output *output, const struct sample_plan *plan);
