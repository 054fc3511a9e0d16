#include "opened.h"
#include "random_edits.h"
#include "reference.h"

#include "support/run.h"

#include <string.h>

enum {
    CORPUS_MAPS = 116,
    CLIENT_MAPS = 29,
    QUERIES = 10000000,
    RAYS = 50000
};

static struct strings cook_corpus(void)
{
    const char *manifest = test_format("%s/cook.json", corpus_or_skip());
    COOK_OK("all", "--no-validate", "-m", manifest, "--out", "out");
    return list_files("out/maps");
}

/* NULL for the world. */
static af_map *open_cooked(const char *name)
{
    af_map *map = NULL;
    if (strstr(name, AF_MAP_EXTENSION))
        OK(af_map_open(scratch(test_format("out/maps/%s", name)), &map));
    return map;
}

Test(corpus, queries_and_rays_match_the_plain_references)
{
    struct strings names = cook_corpus();
    uint32_t grounds = 0, hits = 0;
    for (size_t i = 0; i < names.count; i++) {
        af_map *map = open_cooked(names.items[i]);
        af_ground *ground;
        if (map && af_ground_create(map, &ground) == AF_OK) {
            struct reference *reference = reference_create(map);
            cr_assert_eq(reference_check_queries(reference, ground, QUERIES / CLIENT_MAPS + 1), 0,
                         "%s", names.items[i]);
            struct ray_tally tally =
                reference_check_rays(reference, ground, RAYS / CLIENT_MAPS + 1);
            cr_assert_eq(tally.wrong, 0, "%s: %u rays", names.items[i], tally.wrong);
            hits += tally.hits;
            grounds++;
            reference_free(reference);
            af_ground_free(ground);
        }
        af_map_close(map);
    }
    cr_assert(grounds == CLIENT_MAPS && hits > RAYS / 2, "%u grounds, %u hits", grounds, hits);
}

/* Returns whether the edits changed the bytes, which a few that cancel out do not. */
static bool expect_round_trips(af_bytes file, uint32_t seed, const char *name)
{
    af_document *document;
    OK(af_document_open_memory(file.data, file.size, NULL, &document));
    cr_assert(writes_as(document, file), "%s", name);
    make_random_edits(document, seed, 30);
    bool changed = !writes_as(document, file);
    while (af_document_undo(document) == AF_OK)
        continue;
    cr_assert(writes_as(document, file), "%s", name);
    af_document_close(document);
    return changed;
}

Test(corpus, every_map_survives_a_rebuild_a_save_and_undone_edits)
{
    struct strings names = cook_corpus();
    cr_assert_eq(names.count, CORPUS_MAPS + 1);
    uint32_t changed = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        af_map *map = open_cooked(names.items[i]);
        if (!map)
            continue;
        af_bytes file = af_container_describe(af_map_container(map)).bytes;
        af_builder *builder;
        af_buffer rebuilt;
        OK(af_builder_from_map(map, &builder));
        OK(af_builder_finish(builder, &rebuilt));
        cr_assert(same_bytes(file, kept(rebuilt)), "%s", names.items[i]);
        changed += expect_round_trips(file, i, names.items[i]);
        OK(af_builder_add_section(builder, "next", 0, (af_bytes){(const uint8_t *)"later", 5}));
        changed +=
            expect_round_trips(kept(fixture_finish(builder)), i + CORPUS_MAPS, names.items[i]);
        af_map_close(map);
    }
    cr_assert_gt(changed, CORPUS_MAPS * 3 / 2);
}
