/* What one run leaves in the cache for the next: each step's record, the steps that failed, and the
 * hashes behind file stamps. */
#pragma once

#include "graph/graph.h"

void history_load(struct graph *graph);
/* False if the step has never succeeded. Safe from several threads. */
bool history_record(struct step *step, struct bytes *out);
/* Saves the records that are waiting in the steps, and whatever else has changed. */
void history_save(struct graph *graph);
