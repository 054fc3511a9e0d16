/* The damage that twenty years of editing do to a map. sample.h gives the counts. */
#pragma once

#include "sample/scenery.h"

/* Each does nothing unless the map is the faulty one. */
void faults_plant_in_chunk(struct arena *arena, struct ground *ground, struct object_rows *objects);
void faults_plant_in_server_block(const struct sample_map *map, af_chunk_pos pos,
                                  af_server_block *block);
void faults_plant_in_regen(const struct sample_map *map, struct buffer *file);

const char *faults_height_file_name(const struct ground *ground);
