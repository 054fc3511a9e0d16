/* What one run leaves in the cache for the next: each step's record, the steps that failed, and the
 * hashes behind file stamps. */
#pragma once

#include "graph/graph.h"

void history_load(struct graph *graph);
/* False if the step has never succeeded. Safe from several threads. */
bool history_record(struct step *step, struct bytes *out);
/* Records are saved in batches, so a long cook holds few of them and a killed one loses few. Safe
 * from several threads. */
void history_add(struct step *step, struct bytes record);
/* Saves the last batch, and whatever else has changed. */
void history_save(struct graph *graph);
