/* The findings of a run with --json. A NULL `map` means any map. */
#pragma once

#include "support/run.h"

/* The first with this code, or NULL. */
const cJSON *run_finding(struct run run, const char *code, const char *map);
/* The sum of their counts. */
long long total_of(struct run run, const char *code, const char *map);
size_t count_findings(struct run run, const char *code);

/* These fail the test unless there is one. */
const cJSON *expect_finding(struct run run, const char *code, const char *map,
                            const char *severity);
const cJSON *expect_finding_at(struct run run, const char *code, const char *file, int line);
