#include "opened.h"

#include "support/scratch.h"

#include <stdlib.h>
#include <string.h>

static bool holds_text(af_bytes file, const char *text)
{
    return memmem(file.data, file.size, text, strlen(text)) != NULL;
}

Test(map, gives_back_every_value)
{
    af_map *map = opened_fixture();
    const char *difference = fixture_difference(map, true);
    cr_assert_null(difference, "%s", difference);
    OK(af_map_verify(map, NULL));
    cr_assert_eq(af_container_describe(af_map_container(map)).minor, 1);
}

Test(map, without_a_server_side_is_format_1_0)
{
    af_map *map = opened(kept(fixture_finish(fixture_builder(false))));
    af_town town;
    cr_assert_null(fixture_difference(map, false));
    cr_assert_not_null(fixture_difference(map, true));
    cr_assert_eq(af_container_describe(af_map_container(map)).minor, 0);
    EXPECT(af_map_town(map, &town), AF_ABSENT);
}

Test(map, opens_from_a_path_and_from_unaligned_memory)
{
    af_bytes file = kept(fixture_map());
    af_map *map;
    write_bytes("vale.ashenfallmap", (struct bytes){file.data, file.size});
    OK(af_map_open(scratch("vale.ashenfallmap"), &map));
    cr_assert_null(fixture_difference(map, true));
    cr_assert_eq(af_map_ambience_records(map)[1].range, 4000);
    af_map_close(map);

    uint8_t *shifted = malloc(file.size + 1);
    OK(af_map_open_memory(memcpy(shifted + 1, file.data, file.size), file.size, &map));
    cr_assert_null(fixture_difference(map, true));
    cr_assert_null(af_map_object_records(map));
    af_map_close(map);
    free(shifted);

    write_text("empty", "");
    EXPECT(af_map_open(scratch("missing"), &map), AF_ABSENT);
    EXPECT(af_map_open(scratch("empty"), &map), AF_WRONG_FORMAT);
    EXPECT(af_map_open(scratch(""), &map), AF_WRONG_FORMAT);
    cr_assert_null(map);
}

Test(map, files_objects_under_the_chunk_they_stand_on)
{
    af_map *map = opened_fixture();
    const af_object_record *records = af_map_object_records(map);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < FIXTURE_WIDTH * FIXTURE_HEIGHT; i++) {
        af_chunk chunk;
        OK(af_map_chunk(map, (af_chunk_pos){i % FIXTURE_WIDTH, i / FIXTURE_WIDTH}, &chunk));
        cr_assert_eq(chunk.first_object, seen);
        for (uint32_t n = 0; n < chunk.object_count; n++, seen++) {
            af_vec3 position = records[seen].position;
            cr_assert_eq(position.x < 25600 ? 0 : position.x < 51200 ? 1 : 2, i % FIXTURE_WIDTH);
            cr_assert_eq(-position.y < 25600 ? 0 : 1, i / FIXTURE_WIDTH);
            cr_assert(n == 0 || position.y <= records[seen - 1].position.y);
        }
    }
    cr_assert_eq(seen, FIXTURE_OBJECTS);
}

static af_builder *objects_builder(uint32_t count, bool reversed)
{
    af_builder *builder;
    OK(af_builder_create(&(af_map_info){.width = 3, .height = 2}, &builder));
    for (uint32_t i = 0; i < count; i++) {
        af_object object = fixture_object(reversed ? count - 1 - i : i);
        OK(af_builder_add_object(builder, &object));
    }
    return builder;
}

Test(builder, ignores_the_order_of_objects)
{
    cr_assert(same_bytes(kept(fixture_finish(objects_builder(50, false))),
                         kept(fixture_finish(objects_builder(50, true)))));
}

Test(builder, ids_survive_the_adding_of_other_objects)
{
    af_map *few = opened(kept(fixture_finish(objects_builder(20, false))));
    af_map *many = opened(kept(fixture_finish(objects_builder(50, false))));
    uint32_t matched = 0;
    af_object a, b;
    for (uint32_t i = 0; af_map_object(few, i, &a) == AF_OK; i++)
        for (uint32_t k = 0; af_map_object(many, k, &b) == AF_OK; k++)
            matched += a.id == b.id && same_object(&a, &b);
    cr_assert_eq(matched, 20);
}

Test(builder, names_a_hundred_thousand_equal_objects_apart)
{
    af_builder *builder = objects_builder(0, false);
    for (uint32_t i = 0; i < 100000; i++)
        af_builder_add_object(builder, &(af_object){.property_crc = 1});
    OK(af_map_verify(opened(kept(fixture_finish(builder))), NULL));
}

Test(builder, takes_the_largest_map_with_a_million_objects)
{
    const af_map_info info = {.width = AF_MAX_MAP_SIDE, .height = AF_MAX_MAP_SIDE};
    af_builder *builder;
    af_chunk last;
    OK(af_builder_create(&info, &builder));
    for (uint32_t i = 0; i < 1024 * 1024; i++) {
        uint32_t x = i % 1024 * 3200, y = i / 1024 * 3200;
        af_builder_add_object(builder, &(af_object){.position = {(float)x, -(float)y, 0}});
    }
    af_map *map = opened(kept(fixture_finish(builder)));
    OK(af_map_chunk(map, (af_chunk_pos){info.width - 1, info.height - 1}, &last));
    cr_assert(last.object_count == 64 && last.first_object == 1024 * 1024 - 64);
}

Test(builder, stores_equal_blobs_once)
{
    af_section section;
    OK(af_container_find(af_map_container(opened_fixture()), "SHDW", &section));
    cr_assert_eq(section.blob_count, 2, "two chunks have the same two shadow maps");
}

Test(builder, rebuilds_a_map_byte_for_byte)
{
    af_bytes file = kept(fixture_map());
    af_builder *builder;
    OK(af_builder_from_map(opened(file), &builder));
    cr_assert(same_bytes(file, kept(fixture_finish(builder))));
}

Test(builder, returns_its_first_failure_at_the_end)
{
    af_builder *builder = objects_builder(0, false);
    af_buffer file;
    EXPECT(af_builder_set_area(builder, (af_chunk_pos){3, 0}, &(af_area){0}), AF_OUTSIDE);
    EXPECT(af_builder_add_spawn(builder, &(af_spawn){0}), AF_INVALID_ARGUMENT);
    EXPECT(af_builder_add_object(builder, &(af_object){.portal_count = 9}), AF_INVALID_ARGUMENT);
    OK(af_builder_add_texture(builder, &(af_texture){.slot = 1}));
    EXPECT(af_builder_add_texture(builder, &(af_texture){.slot = 1}), AF_DUPLICATE);
    OK(af_builder_add_spawn_set(builder, &(af_spawn_set){.name = "a"}));
    EXPECT(af_builder_add_spawn_set(builder, &(af_spawn_set){.name = "a"}), AF_DUPLICATE);
    EXPECT(af_builder_add_section(builder, "HGHT", 0, (af_bytes){0}), AF_INVALID_ARGUMENT);
    EXPECT(af_builder_finish(builder, &file), AF_OUTSIDE);
    af_builder_free(builder);
    EXPECT(af_builder_create(&(af_map_info){.width = AF_MAX_MAP_SIDE + 1}, &builder), AF_TOO_LARGE);
}

Test(builder, refuses_an_id_given_twice)
{
    af_builder *builder = objects_builder(0, false);
    af_buffer file;
    af_builder_add_object(builder, &(af_object){.id = 5});
    af_builder_add_object(builder, &(af_object){.id = 5, .roll = 1});
    EXPECT(af_builder_finish(builder, &file), AF_DUPLICATE);
    af_builder_free(builder);
}

Test(builder, grows_a_map_but_never_cuts_a_chunk_off)
{
    af_map *map = opened_fixture();
    af_map_info info = *af_map_describe(map);
    af_builder *builder;
    af_bytes before, after;
    OK(af_builder_from_map(map, &builder));
    info.width = 5;
    OK(af_builder_set_info(builder, &info));
    OK(af_map_blob(map, (af_chunk_pos){0, 1}, AF_LAYER_HEIGHT, &before));
    OK(af_map_blob(opened(kept(fixture_finish(builder))), (af_chunk_pos){0, 1}, AF_LAYER_HEIGHT,
                   &after));
    cr_assert(same_bytes(before, after));

    OK(af_builder_from_map(map, &builder));
    info.width = 2;
    EXPECT(af_builder_set_info(builder, &info), AF_OUTSIDE);
    af_builder_free(builder);
}

Test(builder, a_copy_for_players_has_no_trace_of_the_spawns)
{
    af_bytes file = kept(fixture_map());
    af_buffer copy;
    OK(af_map_copy_without(opened(file), (const char *[]){"SETS", "SPWN", "SATR"}, 3, &copy));
    af_map *map = opened(kept(copy));
    cr_assert_null(fixture_difference(map, false));
    cr_assert(has_section(map, "TOWN") && !has_section(map, "SETS") && !has_section(map, "SPWN") &&
              !has_section(map, "SPWX") && !has_section(map, "SATR"));
    cr_assert(holds_text(file, "data/q.txt") && !holds_text(kept(copy), "data/q.txt"));
}

static void save(const char *name, af_buffer file)
{
    write_bytes(test_format("%s" AF_MAP_EXTENSION, name), (struct bytes){file.data, file.size});
    af_buffer_free(&file);
}

Test(alias, takes_its_ground_from_the_end_of_its_chain)
{
    save("vale", fixture_map());
    save("middle", fixture_alias("middle", "vale"));
    af_map *alias = opened(kept(fixture_alias("top", "middle")));
    af_chunk chunk;
    af_point point;
    EXPECT(af_map_chunk(alias, (af_chunk_pos){0, 0}, &chunk), AF_UNRESOLVED);
    cr_assert_eq(af_map_object_count(alias), 0);

    OK(af_map_resolve(alias, af_resolve_in_folder, (void *)scratch("")));
    OK(af_map_chunk(alias, (af_chunk_pos){0, 0}, &chunk));
    cr_assert_str_eq(af_map_describe(af_map_ground_owner(alias))->name, "vale");
    cr_assert(af_map_object_count(alias) == FIXTURE_OBJECTS && af_map_spawn_count(alias) == 0);
    cr_assert_eq(af_map_server_size(alias).width, 4 * FIXTURE_WIDTH, "not the parent's overrides");
    OK(af_map_arrival(alias, 2, &point));
    cr_assert_eq(point.x, 7);
}

Test(alias, refuses_cycles_missing_parents_and_paths)
{
    save("a", fixture_alias("a", "b"));
    save("b", fixture_alias("b", "a"));
    static const struct {
        const char *parent;
        af_result result;
    } cases[] = {{"a", AF_ALIAS_CYCLE}, {"nowhere", AF_ABSENT}, {"../a", AF_INVALID_ARGUMENT}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        af_map *alias = opened(kept(fixture_alias("top", cases[i].parent)));
        EXPECT(af_map_resolve(alias, af_resolve_in_folder, (void *)scratch("")), cases[i].result);
        cr_assert_null(af_map_ground_owner(alias));
    }
}

Test(server, reads_blocks_as_it_reads_sectrees)
{
    static af_server_block block;
    static af_sectree sectree;
    af_map *map = opened_fixture();
    for (uint32_t i = 0; i < FIXTURE_SERVER_WIDTH * FIXTURE_SERVER_HEIGHT; i += 3) {
        uint32_t x = i % FIXTURE_SERVER_WIDTH, y = i / FIXTURE_SERVER_WIDTH;
        OK(af_map_read_server_block(map, (af_chunk_pos){x / 4, y / 4}, &block));
        OK(af_map_read_sectree(map, x, y, &sectree));
        cr_assert_eq(memcmp(&block.sectrees[y % 4 * 4 + x % 4], &sectree, sizeof sectree), 0);
    }
    EXPECT(af_map_read_sectree(map, FIXTURE_SERVER_WIDTH, 0, &sectree), AF_OUTSIDE);
}

Test(server, counts_the_cells_that_differ)
{
    af_map *map = opened_fixture();
    for (uint32_t b = 0; b < 3; b++) {
        uint32_t differing = 0, gameplay = 0;
        for (uint32_t i = 0; i < 512 * 512; i++) {
            uint32_t x = b * 512 + i % 512, y = i / 512;
            uint32_t change = fixture_server_cell(x, y) ^ (fixture_attr(x / 2, y / 2) & 7);
            differing += change != 0;
            gameplay += (change & 0x87) != 0;
        }
        af_bytes blob;
        af_blob_info info;
        OK(af_map_blob(map, (af_chunk_pos){b, 0}, AF_LAYER_SERVER, &blob));
        OK(af_blob_describe(blob, &info));
        cr_assert(differing && info.override_cells == differing && info.gameplay_cells == gameplay);
    }
}

Test(server, notices_when_the_attr_under_its_overrides_changes)
{
    af_map *map = opened_fixture();
    af_builder *builder;
    af_bytes other;
    bool current;
    OK(af_map_overrides_current(map, &current));
    cr_assert(current);
    OK(af_builder_from_map(map, &builder));
    OK(af_map_blob(map, (af_chunk_pos){1, 0}, AF_LAYER_ATTR, &other));
    OK(af_builder_set_blob(builder, (af_chunk_pos){0, 1}, AF_LAYER_ATTR, other));
    OK(af_map_overrides_current(opened(kept(fixture_finish(builder))), &current));
    cr_assert_not(current);
}

Test(server, walks_the_boot_sets)
{
    af_map *map = opened_fixture();
    af_spawn_set set;
    af_point point;
    uint32_t cursor = 0;
    cr_assert(af_map_next_boot_set(map, &cursor, &set) && !strcmp(set.path, "Regen.txt"));
    cr_assert(af_map_next_boot_set(map, &cursor, &set) && !strcmp(set.name, "empty"));
    cr_assert_not(af_map_next_boot_set(map, &cursor, &set));
    EXPECT(af_map_find_spawn_set(map, "boss", &set), AF_ABSENT);
    OK(af_map_arrival(map, 3, &point));
    cr_assert(point.x == 5 && point.y == 6);
}

Test(world, finds_the_first_placement_that_matches)
{
    af_bytes file = kept(fixture_world());
    af_world *world;
    af_placement found;
    OK(af_world_open_memory(file.data, file.size, &world));
    OK(af_world_find_server_id(world, 1, &found));
    cr_assert(!strcmp(found.atlas_path, "season1/Vale") && found.atlas_width == 4 &&
              !strcmp(found.server_folder, "VALE") && found.index_order == 1 && found.id);
    EXPECT(af_world_find_server_id(world, 0, &found), AF_ABSENT);
    OK(af_world_find_position(world, 540000, 100, &found));
    cr_assert(!strcmp(found.map, "vale") && !found.has_server_id);
    OK(af_world_find_server_position(world, 540000, 100, &found));
    cr_assert(found.server_id == 7 && found.map_missing && !found.has_atlas_row);
    OK(af_world_find_position(world, 25600, -25600, &found));
    EXPECT(af_world_find_position(world, 4 * 25600, 0, &found), AF_ABSENT);
    OK(af_world_find_map(world, "Cave", &found));
    af_world_close(world);
}
