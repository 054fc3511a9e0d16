#include "opened.h"

#define GOLDEN COOK_SOURCE_DIR "/tests/golden"

static void expect_whole(const char *path, bool with_server)
{
    af_map *map;
    OK(af_map_open(path, &map));
    OK(af_map_verify(map, NULL));
    cr_assert_null(fixture_difference(map, with_server));
    cr_assert_eq(af_container_describe(af_map_container(map)).minor, with_server);
    af_map_close(map);
}

Test(golden, maps_of_format_1_0_and_1_1_read_whole)
{
    expect_whole(GOLDEN "/client_only.ashenfallmap", false);
    expect_whole(GOLDEN "/vale.ashenfallmap", true);
}

Test(golden, the_alias_and_the_world_are_still_written_the_same)
{
    af_map *alias;
    af_world *world;
    OK(af_map_open(GOLDEN "/twin.ashenfallmap", &alias));
    OK(af_map_resolve(alias, af_resolve_in_folder, (void *)GOLDEN));
    OK(af_world_open(GOLDEN "/world.ashenfallworld", &world));
    cr_assert(same_bytes(af_container_describe(af_map_container(alias)).bytes,
                         kept(fixture_alias("twin", "vale"))));
    cr_assert(
        same_bytes(af_container_describe(af_world_container(world)).bytes, kept(fixture_world())));
    af_world_close(world);
    af_map_close(alias);
}

Test(golden, the_pack_reads_whole)
{
    af_pack *pack;
    af_map *map;
    OK(af_pack_open(GOLDEN "/maps.eix", GOLDEN "/maps.epk", &pack));
    OK(af_pack_check(pack, NULL));
    OK(af_map_open_pack(pack, "maps/vale.ashenfallmap", &map));
    cr_assert(af_pack_entry_count(pack) == 3 && !fixture_difference(map, true));
    af_map_close(map);
    af_pack_close(pack);
}
