/* Opening what a test has cooked. */
#pragma once

#include "sample/sample.h"
#include "support/game.h"

#include <ashenfall.h>
#include <criterion/criterion.h>

#define VALE_CLIENT "game/" SAMPLE_VALE_CLIENT
#define CRYPT_CLIENT "game/" SAMPLE_CRYPT_CLIENT
#define SERVER_MAPS "game/" SAMPLE_SERVER_MAPS
#define VALE_SERVER SERVER_MAPS "/" SAMPLE_VALE

/* Resolved, and open until the test ends. */
const af_map *cooked_map(const char *out, const char *name);
const af_world *cooked_world(const char *out);
/* The sum of the counts of a map's findings with this code. */
long long total_of(struct run run, const char *code, const char *map);
/* The finding must be there, with this severity. */
const cJSON *expect_finding(struct run run, const char *code, const char *map,
                            const char *severity);
