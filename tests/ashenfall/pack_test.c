#include "opened.h"

#include "support/scratch.h"

#include <string.h>

static af_result open_and_check(af_bytes index, af_bytes data)
{
    af_pack *pack;
    af_result result = af_pack_open_memory(index, data, &pack);
    if (result == AF_OK)
        result = af_pack_check(pack, NULL);
    af_pack_close(pack);
    return result;
}

Test(pack, opens_maps_in_place_and_resolves_their_aliases)
{
    struct fixture_pack files = fixture_pack();
    write_bytes("maps.eix", (struct bytes){kept(files.index).data, files.index.size});
    write_bytes("maps.epk", (struct bytes){kept(files.data).data, files.data.size});
    af_pack *pack;
    af_map *map;
    af_world *world;
    af_bytes bytes;
    OK(af_pack_open(scratch("maps.eix"), scratch("maps.epk"), &pack));
    OK(af_pack_check(pack, NULL));
    OK(af_map_open_pack(pack, "MAPS\\twin.ashenfallmap", &map));
    OK(af_map_resolve(map, af_resolve_in_pack, pack));
    const af_map *parent = af_map_ground_owner(map);
    cr_assert_null(fixture_difference(parent, true));
    OK(af_pack_read(pack, "maps/vale.ashenfallmap", &bytes));
    cr_assert_eq(af_container_describe(af_map_container(parent)).bytes.data, bytes.data);
    OK(af_world_open_pack(pack, "maps/world.ashenfallworld", &world));
    EXPECT(af_pack_read(pack, "maps/none", &bytes), AF_ABSENT);
    af_world_close(world);
    af_map_close(map);
    af_pack_close(pack);
}

Test(pack, refuses_every_flip_and_cut_of_its_index)
{
    struct fixture_pack files = fixture_pack();
    af_bytes index = kept(files.index), data = kept(files.data);
    for (size_t i = 0; i < index.size; i++) {
        files.index.data[i] ^= (uint8_t)(1 << i % 8);
        cr_assert_neq(open_and_check(index, data), AF_OK, "byte %zu", i);
        files.index.data[i] ^= (uint8_t)(1 << i % 8);
        cr_assert_neq(open_and_check((af_bytes){index.data, i}, data), AF_OK);
    }
    EXPECT(open_and_check(index, (af_bytes){data.data, data.size - 1}), AF_TRUNCATED);
    files.data.data[data.size - 1] = 1;
    EXPECT(open_and_check(index, data), AF_CORRUPT);
    EXPECT(open_and_check((af_bytes){(const uint8_t *)"MCOZ", 4}, data), AF_UNSUPPORTED);
}

Test(pack, the_writer_tells_its_refusals_apart)
{
    char long_name[AF_PACK_MAX_NAME + 2] = {0};
    memset(long_name, 'a', AF_PACK_MAX_NAME + 1);
    af_pack_writer *writer;
    af_pack_entry entry;
    OK(af_pack_writer_create(&writer));
    EXPECT(af_pack_writer_add(writer, long_name, 1, 0, &entry), AF_NAME_TOO_LONG);
    OK(af_pack_writer_add(writer, long_name + 1, 1, 0, &entry));
    OK(af_pack_writer_add(writer, "plumless", 1, 0, &entry));
    EXPECT(af_pack_writer_add(writer, "PLUMLESS", 1, 0, &entry), AF_DUPLICATE);
    EXPECT(af_pack_writer_add(writer, "buckeroo", 1, 0, &entry), AF_NAME_COLLISION);
    cr_assert_str_eq(entry.name, "plumless");
    EXPECT(af_pack_writer_add(writer, "big", (1U << 31) - 512 - 255, 0, &entry), AF_PACK_FULL);
    OK(af_pack_writer_add(writer, "big", (1U << 31) - 512 - 256, 0, &entry));
    af_pack_writer_free(writer);
}
