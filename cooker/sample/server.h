/* The sample's server tree. */
#pragma once

#include "sample/output.h"
#include "sample/plan.h"

/* The map's folder, if it has one. Call it once the client's maps are written. */
void server_write_map(struct sample_output *output, const struct sample_map *map);
void server_write_index(struct sample_output *output, const struct sample_plan *plan);
