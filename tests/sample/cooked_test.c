#include "base/text.h"
#include "sample/sample.h"
#include "support/findings.h"
#include "support/run.h"

#include <ashenfall.h>
#include <criterion/criterion.h>

static af_water_sample sea_around(const char *name)
{
    af_map *map;
    af_ground *ground;
    cr_assert_eq(af_map_open(scratch(test_format("w/out/maps/%s" AF_MAP_EXTENSION, name)), &map),
                 AF_OK);
    cr_assert_eq(af_ground_create(map, &ground), AF_OK);
    af_water_sample sea = af_ground_sea(ground);
    af_ground_free(ground);
    af_map_close(map);
    return sea;
}

Test(cooked_sample, has_the_planted_faults_and_one_sea_whatever_the_seed)
{
    static const struct {
        const char *code;
        long long total;
    } expected[] = {
        {"seam-welded", SAMPLE_DRIFTED_VERTICES},
        {"object-moved", SAMPLE_MISFILED_OBJECTS},
        {"collision-differs", SAMPLE_STALE_SERVER_CELLS},
        {"file-left-behind", 1},
        {"alias-paired", 1},
        {"world-disagrees", 1},
        {"world-overlap", 1},
        {"atlas-map-missing", 1},
        {"spawn-blocked", 1},
        {"mob-unknown", 1},
        {"spawn-time-unitless", 1},
        {"town-blocked", 0},
        {"texture-missing", 0},
        {"property-missing", 0},
    };
    static const char *const seeds[] = {"1", "18446744073709551615"};
    for (size_t seed = 0; seed < COUNT_OF(seeds); seed++) {
        COOK_OK("sample", "w", "--force", "--seed", seeds[seed]);
        struct run run = COOK_OK("lint", "-m", "w/cook.json", "--json");
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            cr_assert_eq(total_of(run, expected[i].code, NULL), expected[i].total, "%s",
                         expected[i].code);

        af_water_sample sea = sea_around(SAMPLE_COAST);
        cr_assert(sea.wet && sea.level == SAMPLE_SEA_LEVEL);
        cr_assert_not(sea_around(SAMPLE_VALE).wet);
        cr_assert_not(sea_around(SAMPLE_CRYPT).wet);
    }
}

Test(sample_command, wrong_usage_exits_2_and_writes_nothing)
{
    write_text("full/notes.txt", "mine");
    cr_assert(run_says(run_expect(COOK("sample", "full"), 2), "--force"));
    run_expect(COOK("sample", "full/notes.txt"), 2);
    run_expect(COOK("sample", "w", "--size", "0"), 2);
    run_expect(COOK("sample", "w", "--map-size", "129"), 2);
    cr_assert_eq(list_files("full").count, 1);
    cr_assert_not(exists("w"));
}
