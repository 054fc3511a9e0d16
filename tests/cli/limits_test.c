/* Data at the limits cooks; data past them is refused in little memory. */
#include "cli/game_paths.h"

#include "base/buffer.h"

#include <ashenfall.h>
#include <unistd.h>

TestSuite(limits, .init = make_game);

/* AddressSanitizer reserves terabytes of address space, so it runs without the cap. */
static struct run cook_capped(void)
{
    const char *cap = SANITIZED ? "--as=unlimited" : "--as=1000000000";
    return RUN("prlimit", cap, COOK_PROGRAM, "all", "-m", GAME_MANIFEST, "--no-validate", "--json",
               "-j2");
}

static void expect_refusal(const char *file)
{
    struct run run = run_expect(cook_capped(), 1);
    cr_expect(strstr(run.out, file), "%s", run.out);
    cr_expect_eq(json_number_at(run.json, "steps.failed"), 1);
}

Test(limits, a_map_of_64_by_64_chunks_with_a_million_objects_cooks)
{
    const int files = SANITIZED ? 10 : 100;
    const int each = 10000;
    replace_text(VALE "/setting.txt", "MapSize\t3\t3", "MapSize\t64\t64");
    copy_path(VALE "/001001", VALE "/063063");
    for (int file = 0; file < files; file++) {
        int x = 10 + file % 10;
        int y = 10 + file / 10;
        struct buffer text = {0};
        buffer_add_text(&text, "AreaDataFile\n");
        for (int i = 0; i < each; i++)
            buffer_printf(&text, "Start Object%03d\n%d -%d 0\n7\nEnd Object\n", i,
                          x * AF_CHUNK_UNITS + i, y * AF_CHUNK_UNITS + 1);
        buffer_printf(&text, "ObjectCount %d\n", each);
        write_bytes(test_format(VALE "/%03d%03d/areadata.txt", x, y), buffer_bytes(&text));
        buffer_free(&text);
    }
    run_expect(cook_capped(), 0);
    af_map *map;
    af_chunk corner;
    cr_assert_eq(af_map_open(scratch(VALE_OUTPUT), &map), AF_OK);
    cr_expect_gt(af_map_object_count(map), (uint32_t)(files * each));
    cr_assert_eq(af_map_chunk(map, (af_chunk_pos){63, 63}, &corner), AF_OK);
    cr_expect(corner.layers & AF_LAYER_BIT(AF_LAYER_HEIGHT));
    af_map_close(map);
}

Test(limits, a_huge_map_size_is_refused)
{
    replace_text(VALE "/setting.txt", "MapSize\t3\t3", "MapSize\t99999\t99999");
    expect_refusal("Iron_Vale/setting.txt");
}

Test(limits, a_huge_server_grid_is_refused)
{
    flip_byte(SERVER_MAPS "/arena/server_attr", 2, 0x7F);
    expect_refusal("arena/server_attr");
}

Test(limits, a_huge_file_is_refused_unread)
{
    cr_assert_eq(truncate(scratch(VALE "/000000/minimap.dds"), (off_t)8 << 30), 0);
    expect_refusal("000000/minimap.dds");
}

Test(limits, links_never_lead_out_of_a_source_or_round_in_circles)
{
    copy_path(CRYPT, "elsewhere");
    cr_assert_eq(symlink(scratch("elsewhere"), scratch("game/client/outside")), 0);
    cr_assert_eq(symlink("..", scratch(VALE "/loop")), 0);
    struct run run = run_expect(cook_capped(), 0);
    cr_expect_eq(json_number_at(run.json, "maps"), SAMPLE_MAPS);
    cr_expect_not_null(run_finding(run, "link-ignored", NULL));
}
