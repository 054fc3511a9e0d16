/* Comparing with one map's object in the corpus's expected.json. Inline, because only the suites
 * that use it need link libashenfall. */
#pragma once

#include "support/run.h"

#include <ashenfall.h>
#include <criterion/criterion.h>

static inline void expect_value(const cJSON *expected, const char *key, long long found)
{
    cr_expect_eq(found, json_number_at(expected, key), "%s of %s is %lld", key, expected->string,
                 found);
}

/* `town` is NULL for a map without one. */
static inline void expect_town(const cJSON *expected, const af_town *town)
{
    int points = town ? 1 + town->has_empire_points * AF_EMPIRES : 0;
    cr_expect_eq(points * 2, cJSON_GetArraySize(json_at(expected, "town")), "%s", expected->string);
    for (int i = 0; i < points; i++) {
        af_point point = i ? town->empire_points[i - 1] : town->point;
        expect_value(expected, test_format("town.%d", i * 2), point.x);
        expect_value(expected, test_format("town.%d", i * 2 + 1), point.y);
    }
}

/* As water_crc32 is made: over each cell's level, or -1 where it is dry. */
static inline uint32_t crc_of_water(uint32_t crc, const af_water *water)
{
    static int32_t levels[COUNT_OF(water->cells)];
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        levels[i] = water->cells[i] < water->level_count ? water->levels[water->cells[i]] : -1;
    return af_crc32(crc, levels, sizeof levels);
}
