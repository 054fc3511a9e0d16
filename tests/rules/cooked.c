#include "rules/cooked.h"

#include "base/text.h"

static LIST(void *) kept;

const af_map *cooked_map(const char *out, const char *name)
{
    af_map *map;
    char *folder = arena_strdup(test_arena(), scratch(test_format("%s/maps", out)));
    cr_assert_eq(af_resolve_in_folder(folder, name, &map), AF_OK, "no map %s", name);
    cr_assert_eq(af_map_resolve(map, af_resolve_in_folder, folder), AF_OK);
    return *LIST_PUSH(test_arena(), &kept) = map;
}

const af_world *cooked_world(const char *out)
{
    af_world *world;
    cr_assert_eq(af_world_open(scratch(test_format("%s/maps/world.ashenfallworld", out)), &world),
                 AF_OK);
    return *LIST_PUSH(test_arena(), &kept) = world;
}

long long total_of(struct run run, const char *code, const char *map)
{
    long long total = 0;
    for (const cJSON *finding = json_at(run.json, "findings.0"); finding; finding = finding->next)
        if (text_equal(json_text_at(finding, "code"), code) &&
            text_equal(json_text_at(finding, "map"), map))
            total += json_number_at(finding, "count");
    return total;
}

const cJSON *expect_finding(struct run run, const char *code, const char *map, const char *severity)
{
    const cJSON *finding = run_finding(run, code, map);
    cr_assert_not_null(finding, "no %s in: %.4000s", code, run.out);
    cr_assert_str_eq(json_text_at(finding, "severity"), severity);
    return finding;
}
