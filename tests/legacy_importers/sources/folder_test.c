#include "opening.h"

#include "legacy_importers/sources/limits.h"

#include <sys/stat.h>
#include <unistd.h>

static void link_to(const char *target, const char *path)
{
    cr_assert_eq(symlink(target, scratch(path)), 0);
}

Test(folder, lists_files_at_any_depth_as_they_are_spelled)
{
    write_text("s/Map/000000/Height.raw", "h");
    write_text("s/map/\xB8\xCA.txt", "k");
    write_text("s/map/index", "1 map");
    struct pool *pool = pool_create(3);
    struct opened *opened = OPEN(.path = "s", .pool = pool);
    pool_destroy(pool);
    cr_assert_str_eq(listing(opened), "Map/000000/Height.raw map/index map/\xB8\xCA.txt ");
    cr_assert_str_eq(text_in(opened, "map/\xB8\xCA.txt"), "k");
    cr_assert_eq(source_kind(opened->source), SOURCE_FOLDER);
    cr_assert_str_eq(
        source_disk_path(opened->source, file_named(opened, "map/index"), test_arena()),
        scratch("s/map/index"));
    cr_assert_eq(opened->findings.count, 0);
}

Test(folder, leaves_out_tool_files_and_excluded_paths)
{
    for (const char *const *path = FILES(".git/a", "m/.svn/a", "m/._a", "m/.1-2.cook-tmp", "out/a",
                                         "m/deep/cache/a", "m/report.txt", "outside/a");
         *path; path++)
        write_text(test_format("s/%s", *path), "");
    link_to("../out", "s/m/cooked");
    link_to("s", "way");
    const char *excluded[] = {scratch("way/out"), scratch("s/m/deep/cache"),
                              scratch("s/m/report.txt"), scratch("s/later"), scratch("s")};
    struct opened *opened = OPEN(.path = "s", .exclude = {excluded, COUNT_OF(excluded)});
    cr_assert_str_eq(listing(opened), "outside/a ");
    cr_assert_eq(opened->findings.count, 0);
}

Test(folder, follows_links_that_stay_inside)
{
    write_text("s/a/file", "text");
    link_to("a", "s/b");
    link_to(scratch("s/a/file"), "s/c");
    struct opened *opened = OPEN(.path = "s");
    cr_assert_str_eq(listing(opened), "a/file b/file c ");
    cr_assert_str_eq(text_in(opened, "b/file"), "text");
    cr_assert_eq(opened->findings.count, 0);
}

Test(folder, never_follows_a_link_out_or_round)
{
    write_text("s-other/file", "");
    write_text("s/a/file", "");
    write_text("s/b/file", "");
    link_to("../s-other", "s/folder");
    link_to("../s-other/file", "s/file");
    link_to("..", "s/a/up");
    link_to("self", "s/self");
    link_to("../b", "s/a/to_b");
    link_to("../a", "s/b/to_a");
    struct opened *opened = OPEN(.path = "s");
    cr_assert_str_eq(listing(opened), "a/file a/to_b/file b/file b/to_a/file ");
    cr_assert_eq(findings_count(&opened->findings, SEVERITY_WARNING), 7);
    EXPECT_HAS(finding_in(opened, &CODE_LINK_IGNORED), "file: this link in s leads out");
}

Test(folder, links_that_multiply_hit_the_limit)
{
    for (int level = 0; level < 30; level++) {
        write_text(test_format("s/%d/file", level), "");
        link_to(test_format("../%d", level + 1), test_format("s/%d/a", level));
        link_to(test_format("../%d", level + 1), test_format("s/%d/b", level));
    }
    EXPECT_HAS(open_failure("s"), "10000 links to folders");
}

Test(folder, reports_pipes_and_backslashes)
{
    write_text("s/a\\..\\b", "");
    cr_assert_eq(mkfifo(scratch("s/pipe"), 0600), 0);
    struct opened *opened = OPEN(.path = "s");
    cr_assert_eq(opened->source->count, 0);
    cr_assert_eq(opened->findings.count, 2);
    EXPECT_HAS(finding_in(opened, &CODE_NAME_REFUSED), "backslash");
    EXPECT_HAS(open_failure("s/pipe"), "neither a file nor a folder");
    EXPECT_HAS(open_failure("absent"), "absent: there is no such file");
}

Test(folder, an_unreadable_folder_is_an_error)
{
    static const uid_t nobody = 65534;
    write_text("s/locked/file", "");
    write_text("s/file", "");
    cr_assert(chmod(scratch(""), 0755) == 0 && chmod(scratch("s/locked"), 0) == 0);
    bool is_root = geteuid() == 0;
    if (is_root && seteuid(nobody) != 0)
        cr_skip_test("root may read every folder");
    struct opened *opened = try_open((struct source_options){.path = "s"});
    struct opened *locked = try_open((struct source_options){.path = "s/locked"});
    cr_assert((!is_root || seteuid(0) == 0) && chmod(scratch("s/locked"), 0700) == 0);
    cr_assert_str_eq(listing(opened), "file ");
    EXPECT_HAS(finding_in(opened, &CODE_FOLDER_UNREADABLE), "locked: cannot list");
    cr_assert_eq(findings_count(&opened->findings, SEVERITY_ERROR), 1);
    cr_assert_null(locked->source);
}

Test(folder, nesting_and_file_size_are_limited)
{
    const char *deep = "s";
    for (unsigned i = 0; i < SOURCE_MAX_DEPTH; i++)
        deep = test_format("%s/d", deep);
    write_text(test_format("%s/file", deep), "");
    write_text(test_format("%s/d/file", deep), "");
    write_text("s/huge", "");
    cr_assert_eq(truncate(scratch("s/huge"), SOURCE_MAX_FILE_BYTES + 1), 0);
    struct opened *opened = OPEN(.path = "s");
    cr_assert_eq(opened->source->count, 2);
    EXPECT_HAS(finding_in(opened, &CODE_FOLDER_UNREADABLE), "64 nested folders");
    EXPECT_HAS(read_failure(opened, "huge"), "limit");
}

Test(folder, a_stamp_changes_with_the_file)
{
    write_text("s/file", "one");
    let_files_settle();
    struct opened *opened = OPEN(.path = "s");
    struct stamp before = stamp_in(opened, "file");
    cr_assert(before.settled && hash_equal(before.id, stamp_in(opened, "file").id));
    flip_byte("s/file", 0, 0x10);
    cr_assert_not(hash_equal(before.id, stamp_in(opened, "file").id));
}
