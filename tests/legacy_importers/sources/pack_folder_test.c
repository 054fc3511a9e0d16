#include "opening.h"

#include "base/text.h"

Test(pack_folder, earlier_packs_win_and_root_is_last)
{
    write_text("p/Index", "PACK\r\n*\r\nroot\r\n*\r\nZ_Patch\r\n*\r\ngone\r\nm/\r\nbase\r\n");
    make_pack("p/z_patch", FILES("m/a", "patch"));
    make_pack("p/z_patch_texcache", FILES("m/a", "cache", "m/b", "cache"));
    make_pack("p/Base", FILES("m/a", "base", "m/b", "base", "m/c", "base"));
    make_pack("p/root", FILES("m/c", "root", "m/d", "root"));
    struct pool *pool = pool_create(3);
    struct opened *opened = OPEN(.path = "p", .pool = pool);
    pool_destroy(pool);
    cr_assert_str_eq(listing(opened), "m/a m/b m/c m/d ");
    cr_assert_str_eq(text_in(opened, "m/a"), "patch");
    cr_assert_str_eq(text_in(opened, "m/b"), "cache");
    cr_assert_str_eq(text_in(opened, "m/c"), "base");
    cr_assert_str_eq(source_pack_of(opened->source, file_named(opened, "m/c")), "Base.epk");
    cr_assert_null(source_disk_path(opened->source, 0, test_arena()));
    cr_assert_eq(source_kind(opened->source), SOURCE_PACKS);
    EXPECT_HAS(finding_in(opened, &CODE_PACK_MISSING), "1 listed pack, starting with gone");
    cr_assert_eq(findings_find(&opened->findings, &CODE_PACK_MISSING)->place.line, 7);
    EXPECT_HAS(finding_in(opened, &CODE_PACK_ENTRY_HIDDEN), "z_patch_texcache.eix: m/a");
    cr_assert_eq(findings_count(&opened->findings, SEVERITY_WARNING), 0);
}

Test(pack_folder, an_unlisted_pack_is_reported_and_not_loaded)
{
    write_text("p/Index", "PACK\n*\nnew\n");
    make_pack("p/new", FILES("m/a", "new"));
    make_pack("p/aged", FILES("m/a", "old", "m/b", "old"));
    struct opened *opened = OPEN(.path = "p");
    cr_assert_str_eq(listing(opened), "m/a ");
    EXPECT_HAS(finding_in(opened, &CODE_PACK_UNLISTED), "aged.eix");
    cr_assert_str_eq(listing(OPEN(.path = "p/aged.eix")), "m/a m/b ");
}

Test(pack_folder, without_an_index_packs_load_in_name_order)
{
    make_pack("p/root", FILES("m/a", "root"));
    make_pack("p/s", FILES("m/a", "s"));
    cr_assert_str_empty(finding_in(OPEN(.path = "p"), &CODE_PACK_ORDER_GUESSED));
    make_pack("p/T", FILES("m/a", "t", "m/b", "t"));
    struct opened *opened = OPEN(.path = "p");
    cr_assert_str_eq(text_in(opened, "m/a"), "s");
    cr_assert_str_eq(text_in(opened, "m/b"), "t");
    EXPECT_HAS(finding_in(opened, &CODE_PACK_ORDER_GUESSED), "T.eix: s.eix has some");
}

Test(pack_folder, a_name_without_a_folder_comes_only_from_root)
{
    write_text("p/Index", "PACK\n*\npatch\n");
    make_pack("p/patch", FILES("atlasinfo.txt", "patch", "other.txt", ""));
    make_pack("p/root", FILES("atlasinfo.txt", "root"));
    struct opened *opened = OPEN(.path = "p");
    cr_assert_str_eq(listing(opened), "atlasinfo.txt ");
    cr_assert_str_eq(text_in(opened, "atlasinfo.txt"), "root");
    EXPECT_HAS(finding_in(opened, &CODE_PACK_ENTRY_HIDDEN), "only from the root pack");
    cr_assert_str_eq(text_in(OPEN(.path = "p/patch.epk"), "atlasinfo.txt"), "patch");
}

Test(pack_folder, drives_are_dropped_and_names_stay_inside)
{
    make_pack("p/a", FILES("d:/ymir work/x.dds", "x", "../up", "", "/top/x", "", "d:/../up", "",
                           "m/../../up", ""));
    struct opened *opened = OPEN(.path = "p");
    cr_assert_str_eq(listing(opened), "ymir work/x.dds ");
    cr_assert_eq(findings_count(&opened->findings, SEVERITY_WARNING), 4);
    EXPECT_HAS(finding_in(opened, &CODE_NAME_REFUSED), "\"../up\" was left out");
}

Test(pack_folder, a_whole_client_is_seen_as_the_client_sees_it)
{
    write_text("s/game/Pack/Index", "PACK\n*\nmaps\n");
    make_pack("s/game/Pack/maps", FILES("m/a", "packed"));
    make_pack("s/game/old/maps", FILES("m/a", "old"));
    write_text("s/game/M/A", "loose");
    write_text("s/game/m/b", "loose");
    write_text("s/server/map/index", "1 m");
    struct opened *opened = OPEN(.path = "s");
    cr_assert_str_eq(listing(opened), "game/m/a game/m/b game/old/m/a server/map/index ");
    cr_assert_str_eq(text_in(opened, "game/m/a"), "packed");
    cr_assert_str_eq(source_disk_path(opened->source, file_named(opened, "game/m/b"), test_arena()),
                     scratch("s/game/m/b"));
    EXPECT_HAS(finding_in(opened, &CODE_LOOSE_FILE_HIDDEN), "game/M/A: ");

    write_text("s/game/Pack/Index", "FILE\n*\nmaps\n");
    opened = OPEN(.path = "s");
    cr_assert_str_eq(listing(opened), "game/M/A game/m/b game/old/m/a server/map/index ");
    cr_assert_str_eq(text_in(opened, "game/M/A"), "loose");
}

Test(pack_folder, broken_packs_are_named_and_the_others_load)
{
    for (const char *const *name = FILES("good", "no_data", "no_index", "snappy"); *name; name++)
        make_pack(test_format("p/%s", *name), FILES(test_format("m/%s", *name), "x"));
    cr_assert(disk_remove(scratch("p/no_data.epk"), NULL));
    cr_assert(disk_remove(scratch("p/no_index.eix"), NULL));
    overwrite("p/snappy.eix", 0, bytes_of_string("MCSP"));
    write_text("p/other.pck", "");
    struct opened *opened = OPEN(.path = "p");
    cr_assert_str_eq(listing(opened), "m/good m/no_data other.pck ");
    EXPECT_HAS(read_failure(opened, "m/no_data"), "no .epk");
    EXPECT_HAS(finding_in(opened, &CODE_PACK_UNREADABLE), "Snappy");
    EXPECT_HAS(finding_in(opened, &CODE_PACK_DIALECT), "extract it first");
    cr_assert_eq(findings_count(&opened->findings, SEVERITY_WARNING), 3);
    EXPECT_HAS(open_failure("p/no_data.eix"), "no_data.epk is not there");
    EXPECT_HAS(open_failure("p/other.pck"), "extract it first");

    write_text("p/Index", "*\ngood\n");
    EXPECT_HAS(finding_in(OPEN(.path = "p"), &CODE_PACK_UNREADABLE), "PACK or FILE");
}

Test(pack_folder, an_entry_is_stamped_by_both_files_of_its_pack)
{
    make_pack("p/a", FILES("m/a", "a", "m/b", "b"));
    let_files_settle();
    struct stamp before = stamp_in(OPEN(.path = "p"), "m/a");
    cr_assert(before.settled && hash_equal(before.id, stamp_in(OPEN(.path = "p"), "m/a").id));
    cr_assert_not(hash_equal(before.id, stamp_in(OPEN(.path = "p"), "m/b").id));
    flip_byte("p/a.epk", 20, 0x10);
    cr_assert_not(hash_equal(before.id, stamp_in(OPEN(.path = "p"), "m/a").id));
}

Test(pack_folder, every_entry_of_a_shipped_client_reads)
{
    struct opened *opened = OPEN(.path = test_format("%s/client/pack", corpus_or_skip()));
    struct source *source = opened->source;
    size_t heights = 0;
    for (size_t i = 0; i < source->count; i++) {
        struct arena arena = {0};
        struct bytes bytes;
        struct error error;
        if (!source->ops->read(source, i, &arena, &bytes, &error))
            cr_assert_fail("%s: %s", source->paths[i], error.message);
        heights += text_ends_with(source->paths[i], "/height.raw") && bytes.size == 131 * 131 * 2;
        arena_free(&arena);
    }
    cr_assert_geq(heights, 364);
    cr_assert_eq(findings_count(&opened->findings, SEVERITY_ERROR), 0);
}
