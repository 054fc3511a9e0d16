/* Makes neighbouring chunks agree on the vertices that they share. */
#pragma once

#include <ashenfall.h>

/* What welding changed along one side of a chunk. */
struct seam {
    uint32_t vertices;   /* not counting a corner that an earlier chunk's seam has counted */
    uint32_t widest_gap; /* in height units */
    uint32_t widest_x, widest_y; /* that vertex, in the chunk */
};

struct chunk_seams {
    struct seam east, south;
};

/* A shared vertex takes its value from the last chunk that has it, in row order. `chunks` and
 * `seams` have an item for each chunk of the map, row by row; a hole is NULL. */
void weld_chunks(af_heights *const *chunks, af_size size, struct chunk_seams *seams);
