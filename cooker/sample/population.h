/* Who lives in the sample: its mobs and groups, and where they spawn. */
#pragma once

#include "sample/output.h"
#include "sample/plan.h"

/* The spawn files of a map whose server folder is `folder`. */
void population_write_spawns(struct sample_output *output, const char *folder,
                             const struct sample_map *map);
/* group.txt, group_group.txt, mob_proto.txt and mob_names.txt. */
void population_write_tables(struct sample_output *output);
