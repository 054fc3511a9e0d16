/* Which of a map's legacy files its cooked file stands in for, and what it leaves behind. The
 * answer comes from the cooked file itself, so a file is never called held by its name alone. */
#pragma once

#include "rules/project.h"

struct holding {
    enum area area;
    const struct tree_file *file;
    bool held;   /* the cooked file has its content, but for the two counts below */
    bool shared; /* outside the map's folders, where other maps may read it too */
    size_t comments, disabled_rows;
};

struct holdings {
    LIST_OF(struct holding);
};

/* Adds the files in the map's folders, its texture set and its attached spawn files, with a
 * finding for each comment and disabled row. The cook itself reports the files that it left. */
void holdings_list(struct project *project, const struct catalog_map *map, const af_map *cooked,
                   struct arena *arena, struct holdings *out, struct findings *findings);

/* Whether a map that is cooked from legacy files reads this shared one. */
bool holdings_map_reads(struct project *project, const struct catalog_map *map,
                        const struct holding *shared);
