/* The vertices on the rims of chunks, which neighbours share. */
#pragma once

#include "rules/verify/compare.h"

struct seams {
    struct comparison *comparison;
    af_size size;
    struct rim **rims; /* row by row; NULL for a chunk without heights */
};

void seams_init(struct seams *seams, struct comparison *comparison);
void seams_free(struct seams *seams);

/* Keeps the rim of a chunk. Safe from several threads, for different chunks. */
void seams_add(struct seams *seams, af_chunk_pos pos, const char *file, const af_heights *source,
               const af_heights *output);

/* Each chunk's output has to hold, for each vertex of its rim, the source's value in the last chunk
 * in row order that has that vertex. Tallies the vertices on which the sources disagree. */
void seams_compare(struct seams *seams);
