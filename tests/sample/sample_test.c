#include "base/hash.h"
#include "legacy_importers/formats/area_data.h"
#include "legacy_importers/formats/rasters.h"
#include "legacy_importers/formats/settings.h"
#include "sample/sample.h"
#include "support/scratch.h"

#include <criterion/criterion.h>

static struct sample_totals make(const char *name, struct sample_options options, unsigned threads)
{
    struct pool *pool = pool_create(threads);
    struct sample_totals totals;
    struct error error;
    bool ok = sample_write(scratch(name), options, pool, &totals, &error);
    pool_destroy(pool);
    cr_assert(ok, "%s", error.message);
    return totals;
}

/* Of every path and its bytes. */
static struct hash tree_hash(const char *folder)
{
    struct hash hash = {0};
    struct strings files = list_files(folder);
    for (size_t i = 0; i < files.count; i++) {
        struct bytes bytes = read_bytes(test_format("%s/%s", folder, files.items[i]));
        hash = hash_add_string(hash, files.items[i]);
        hash = hash_add(hash, bytes.data, bytes.size);
    }
    return hash;
}

static const struct parse *parser(void)
{
    static struct findings findings;
    static struct parse parse;
    if (!parse.arena) {
        findings_init(&findings, NULL);
        parse = (struct parse){test_arena(), &findings, "sample"};
    }
    return &parse;
}

static const af_heights *heights_of(const char *map, const char *chunk)
{
    af_heights *heights = ARENA_NEW(test_arena(), af_heights, 1);
    struct bytes file = read_bytes(test_format("w/%s/%s/height.raw", map, chunk));
    cr_assert(height_raw_read(parser(), file, heights));
    return heights;
}

static int seam_between(const af_heights *west, const af_heights *east)
{
    int differing = 0;
    for (int row = 0; row < AF_CHUNK_VERTICES; row++) {
        differing += west->values[row * AF_CHUNK_VERTICES + AF_CHUNK_CELLS] !=
                     east->values[row * AF_CHUNK_VERTICES];
    }
    return differing;
}

Test(sample, bytes_follow_the_seed_and_not_the_thread_count)
{
    make("a", (struct sample_options){0}, 1);
    make("b", (struct sample_options){.has_seed = true, .seed = SAMPLE_DEFAULT_SEED}, 4);
    make("c", (struct sample_options){.has_seed = true, .seed = 0}, 1);
    cr_assert(hash_equal(tree_hash("a"), tree_hash("b")));
    cr_assert_not(bytes_equal(read_bytes("a/" SAMPLE_MIXED_CASE_FILE),
                              read_bytes("c/" SAMPLE_MIXED_CASE_FILE)));
}

Test(sample, seams_and_objects_are_wrong_only_where_planted)
{
    struct sample_totals totals = make("w", (struct sample_options){0}, 1);
    cr_assert_eq(totals.maps, SAMPLE_MAPS);
    cr_assert_eq(totals.chunks, SAMPLE_CHUNKS);
    cr_assert_eq(totals.files, list_files("w").count);

    const char *vale = SAMPLE_VALE_CLIENT;
    cr_assert_eq(seam_between(heights_of(vale, "000000"), heights_of(vale, "001000")),
                 SAMPLE_DRIFTED_VERTICES);
    cr_assert_eq(seam_between(heights_of(vale, "000001"), heights_of(vale, "001001")), 0);
    cr_assert_eq(
        seam_between(heights_of(vale, "002001"), heights_of(SAMPLE_COAST_CLIENT, "000001")), 0);

    int misfiled = 0, scaled = 0;
    for (int chunk = 0; chunk < SAMPLE_VALE_SIDE * SAMPLE_VALE_SIDE; chunk++) {
        int x = chunk % SAMPLE_VALE_SIDE, y = chunk / SAMPLE_VALE_SIDE;
        struct object_rows rows;
        cr_assert(area_data_read(
            parser(), read_bytes(test_format("w/%s/%03d%03d/areadata.txt", vale, x, y)), &rows));
        for (size_t i = 0; i < rows.count; i++) {
            af_vec3 at = rows.items[i].object.position;
            misfiled += (int)at.x / AF_CHUNK_UNITS != x || (int)-at.y / AF_CHUNK_UNITS != y;
            scaled += rows.items[i].object.has_scale;
        }
    }
    cr_assert_eq(misfiled, SAMPLE_MISFILED_OBJECTS);
    cr_assert_eq(scaled, SAMPLE_SCALED_OBJECTS);
}

Test(sample, grows_in_maps_and_in_map_size_and_force_replaces_it_whole)
{
    struct sample_totals totals = make("w", (struct sample_options){.size = 2, .map_size = 4}, 2);
    cr_assert_eq(totals.maps, SAMPLE_MAPS + 3);
    cr_assert_eq(totals.chunks, 2 * SAMPLE_CHUNKS + 4 * 4 - 3 * 3);
    struct client_setting setting;
    cr_assert(client_setting_read(parser(), read_bytes("w/" SAMPLE_VALE_CLIENT "/setting.txt"),
                                  &setting));
    cr_assert(setting.width == 4 && setting.height == 4);
    cr_assert(exists("w/server/map/vale_2/server_attr"));

    write_text("w/notes.txt", "mine");
    make("w", (struct sample_options){.force = true}, 1);
    cr_assert_not(exists("w/client/vale_2"));
    cr_assert_not(exists("w/server/map/vale_2"));
    cr_assert(exists("w/notes.txt"));
}

Test(sample, someone_elses_folder_is_refused_and_never_cleared)
{
    struct error error;
    write_text("w/client/real_map/setting.txt", "mine");
    cr_assert_not(sample_write(scratch("w"), (struct sample_options){0}, NULL, NULL, &error));
    cr_assert_not_null(strstr(error.message, "--force"));
    cr_assert_eq(list_files("w").count, 1);

    make("w", (struct sample_options){.force = true}, 1);
    cr_assert_str_eq(read_text("w/client/real_map/setting.txt"), "mine");
}

Test(sample, a_failed_write_is_named_and_leaves_no_manifest)
{
    struct error error;
    write_text("w/client/textureset", "a file where a folder must go");
    cr_assert_not(
        sample_write(scratch("w"), (struct sample_options){.force = true}, NULL, NULL, &error));
    cr_assert_not_null(strstr(error.message, "textureset"));
    cr_assert_not(exists("w/cook.json"));
}
