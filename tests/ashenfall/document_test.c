#include "opened.h"
#include "random_edits.h"
#include "reference.h"

#include "support/scratch.h"

#include <math.h>
#include <string.h>

static af_bytes with_unknown_sections(void)
{
    af_builder *builder = fixture_builder(true);
    af_bytes bytes = {(const uint8_t *)"later", 5};
    OK(af_builder_add_section(builder, "safe", AF_SECTION_SAFE_TO_COPY, bytes));
    OK(af_builder_add_section(builder, "tied", 0, bytes));
    return kept(fixture_finish(builder));
}

static float height_at(const af_ground *ground, float x, float y)
{
    float height;
    OK(af_ground_height(ground, x, y, &height));
    return height;
}

static uint32_t server_cell(const af_map *map, uint32_t x, uint32_t y)
{
    static af_sectree sectree;
    OK(af_map_read_sectree(map, x / 128, y / 128, &sectree));
    return sectree.cells[y % 128 * 128 + x % 128];
}

Test(document, keeps_unknown_sections_until_an_edit_and_safe_ones_after)
{
    af_bytes file = with_unknown_sections();
    af_document *document = document_of(file);
    cr_assert(writes_as(document, file));
    OK(af_document_set_town(document, NULL));
    af_map *edited = opened(written(document));
    cr_assert(has_section(edited, "safe") && !has_section(edited, "tied"));
    OK(af_document_undo(document));
    cr_assert(writes_as(document, file));
}

Test(document, random_edits_undo_and_redo_byte_for_byte)
{
    af_bytes file = kept(fixture_map());
    for (uint32_t seed = 1; seed <= 12; seed++) {
        af_document *document = document_of(file);
        cr_assert_gt(make_random_edits(document, seed, 60), 20);
        while (af_document_redo(document) == AF_OK)
            continue;
        af_bytes edited = written(document);
        OK(af_map_verify(opened(edited), NULL));
        cr_assert_not(same_bytes(edited, file));
        while (af_document_undo(document) == AF_OK)
            continue;
        cr_assert(writes_as(document, file));
        while (af_document_redo(document) == AF_OK)
            continue;
        cr_assert(writes_as(document, edited));

        /* An edit that changes nothing makes the document rebuild the file from what it holds. */
        af_town town;
        while (af_document_undo(document) == AF_OK)
            continue;
        OK(af_document_town(document, &town));
        OK(af_document_set_town(document, &town));
        cr_assert(af_document_is_modified(document) && writes_as(document, file));
    }
}

Test(document, its_live_ground_is_what_it_saves)
{
    af_document *document = document_of(kept(fixture_map()));
    make_random_edits(document, 99, 300);
    af_map *saved = opened(written(document));
    struct reference *reference = reference_create(saved);
    cr_assert_eq(reference_check_queries(reference, af_document_ground(document), 200000), 0);
    reference_free(reference);

    af_quadtree_level live, fresh;
    for (uint32_t i = 0; af_ground_quadtree_level(ground_of(saved), i, &fresh) == AF_OK; i++) {
        OK(af_ground_quadtree_level(af_document_ground(document), i, &live));
        cr_assert_eq(memcmp(live.nodes, fresh.nodes, sizeof *live.nodes * live.width * live.height),
                     0);
    }
}

Test(brush, leaves_no_seam_and_reuses_untouched_blobs)
{
    static af_heights west, east;
    af_bytes file = kept(fixture_map()), before, after;
    af_document *document = document_of(file);
    OK(af_document_raise(document, &(af_brush){25600, 9000, 2000, 1, false}, 500));
    af_map *saved = opened(written(document));
    OK(af_map_read_heights(saved, (af_chunk_pos){0, 0}, &west));
    OK(af_map_read_heights(saved, (af_chunk_pos){1, 0}, &east));
    for (size_t y = 0; y < 129; y++)
        cr_assert_eq(west.values[y * 129 + 128], east.values[y * 129]);
    cr_assert_eq(east.values[45 * 129], fixture_height(128, 45) + 1000);
    cr_assert_eq(east.values[45 * 129 + 5], fixture_height(133, 45) + 500, "half way out");
    cr_assert_eq(east.values[45 * 129 + 10], fixture_height(138, 45));

    OK(af_map_blob(opened(file), (af_chunk_pos){2, 0}, AF_LAYER_HEIGHT, &before));
    OK(af_map_blob(saved, (af_chunk_pos){2, 0}, AF_LAYER_HEIGHT, &after));
    cr_assert(same_bytes(before, after));
}

Test(brush, flattens_smooths_and_stops_at_the_ends_of_the_range)
{
    af_document *document = document_of(kept(fixture_map()));
    const af_ground *ground = af_document_ground(document);
    af_brush wide = {5000, 5000, 1000, 0, true}, point = {5010, 4990, 0, 0, false};
    OK(af_document_flatten(document, &wide, 1000, 1));
    cr_assert_eq(height_at(ground, 5950, 4050), 1000);
    OK(af_document_raise(document, &point, 900));
    cr_assert(height_at(ground, 5000, 5000) == 1900 && height_at(ground, 5200, 5000) == 1000);
    OK(af_document_smooth(document, &(af_brush){5000, 5000, 200, 0, true}, 1));
    cr_assert(height_at(ground, 5000, 5000) == 1100 && height_at(ground, 5200, 5200) == 1100);
    OK(af_document_raise(document, &point, 1e9F));
    cr_assert_eq(height_at(ground, 5000, 5000), 32767.5F);
}

Test(brush, says_when_there_is_nothing_under_it)
{
    af_document *document = document_of(kept(fixture_map()));
    EXPECT(af_document_raise(document, &(af_brush){.x = 38000, .y = 38000}, 1), AF_ABSENT);
    EXPECT(af_document_paint_tile(document, &(af_brush){.x = -1, .y = 5}, 1), AF_OUTSIDE);
    EXPECT(af_document_raise(document, &(af_brush){.x = NAN}, 1), AF_INVALID_ARGUMENT);
    EXPECT(af_document_smooth(document, &(af_brush){0}, 2), AF_INVALID_ARGUMENT);
    OK(af_document_raise(document, &(af_brush){.radius = 500}, 0));
    cr_assert_eq(af_document_history(document).undo_steps, 0);
    EXPECT(af_document_smooth(document_of(kept(fixture_alias("a", "b"))), &(af_brush){0}, 1),
           AF_ABSENT);
    EXPECT(af_document_smooth(document_of(kept(fixture_world())), &(af_brush){0}, 1),
           AF_WRONG_FORMAT);
}

Test(brush, painting_attr_clears_the_override_under_it_and_no_other)
{
    af_document *document = document_of(kept(fixture_map()));
    cr_assert_eq(fixture_server_cell(20, 100), 0x40);
    OK(af_document_paint_attr(document, &(af_brush){.x = 1050, .y = 5050}, AF_ATTR_BLOCKED, 0));
    OK(af_document_paint_attr(document, &(af_brush){.x = 1250, .y = 5050}, 0, 0));
    af_map *saved = opened(written(document));
    const uint32_t expected[] = {0x40, 1, 1, 0x40, 0x40, 0, 0, 0x40};
    for (uint32_t i = 0; i < 8; i++)
        cr_assert_eq(server_cell(saved, 19 + i, 101), expected[i], "cell %u", i);
    bool current;
    OK(af_map_overrides_current(saved, &current));
    cr_assert(current);

    OK(af_document_undo(document));
    cr_assert_eq(server_cell(opened(written(document)), 24, 101), 0x40);
}

Test(brush, refuses_a_256th_water_level_in_a_chunk)
{
    af_document *document = document_of(kept(fixture_map()));
    af_brush brush = {.y = 30000};
    for (uint32_t i = 0; i < AF_MAX_WATER_LEVELS; i++) {
        uint32_t column = i % 100, row = 150 + i / 100;
        brush = (af_brush){.x = (float)column * 200, .y = (float)row * 200};
        OK(af_document_paint_water(document, &brush, (float)i));
    }
    EXPECT(af_document_paint_water(document, &(af_brush){.y = 40000}, 9000), AF_TOO_LARGE);
    OK(af_document_paint_water(document, &brush, 9000));
    af_water_sample water;
    af_chunk chunk;
    af_map *saved = opened(written(document));
    OK(af_ground_water(ground_of(saved), brush.x, brush.y, &water));
    OK(af_map_chunk(saved, (af_chunk_pos){0, 1}, &chunk));
    cr_assert(water.height == 9000 && chunk.area.num_water == AF_MAX_WATER_LEVELS);
}

Test(history, a_small_stroke_takes_about_two_kilobytes)
{
    af_document *document = document_of(kept(fixture_map()));
    OK(af_document_raise(document, &(af_brush){25600, 12800, 3000, 0.5F, false}, 100));
    size_t bytes = af_document_history(document).bytes;
    cr_assert(bytes >= 31 * 31 * 2 && bytes < 2300, "%zu", bytes);
}

Test(history, keeps_64_steps_and_groups_a_drag_into_one)
{
    af_bytes file = kept(fixture_map());
    af_document *document = document_of(file);
    af_document_begin_step(document);
    for (int i = 0; i < 100; i++)
        OK(af_document_raise(document, &(af_brush){.x = 1000}, 1));
    EXPECT(af_document_undo(document), AF_INVALID_ARGUMENT);
    af_document_end_step(document);
    cr_assert_eq(af_document_history(document).undo_steps, 1);
    for (int i = 0; i < 64; i++)
        OK(af_document_raise(document, &(af_brush){.x = 1000}, 1));
    for (int i = 0; i < 64; i++)
        OK(af_document_undo(document));
    EXPECT(af_document_undo(document), AF_ABSENT);
    cr_assert_eq(height_at(ground_of(opened(written(document))), 1000, 0), 9000 + 100);

    OK(af_document_set_town(document, NULL));
    EXPECT(af_document_redo(document), AF_ABSENT);
}

Test(records, fifty_moved_objects_return_under_their_own_ids)
{
    af_document *document = document_of(kept(fixture_map()));
    af_object before[50], now;
    for (uint32_t i = 0; i < 50; i++) {
        OK(af_document_object_at(document, i, &before[i]));
        now = before[i];
        now.position = (af_vec3){70000 - (float)i, -40000, 1};
        OK(af_document_update_object(document, &now));
    }
    af_document *reopened = document_of(written(document));
    for (uint32_t i = 0; i < 50; i++) {
        OK(af_document_object(reopened, before[i].id, &now));
        cr_assert(now.position.x == 70000 - (float)i && now.property_crc == before[i].property_crc);
        OK(af_document_undo(document));
    }
    for (uint32_t i = 0; i < 50; i++) {
        OK(af_document_object(document, before[i].id, &now));
        cr_assert(same_object(&now, &before[i]));
    }
}

Test(records, a_removed_id_is_not_given_out_again)
{
    af_document *document = document_of(kept(fixture_map()));
    af_object object;
    af_id id;
    OK(af_document_object_at(document, 9, &object));
    OK(af_document_remove_object(document, object.id));
    EXPECT(af_document_update_object(document, &object), AF_ABSENT);
    OK(af_document_add_object(document, &object, &id));
    cr_assert(id && id != object.id);
}

Test(records, a_new_spawn_ends_its_set)
{
    af_document *document = document_of(kept(fixture_map()));
    af_spawn spawn = fixture_spawn(2), found;
    af_spawn_set set;
    af_id id;
    EXPECT(af_document_add_spawn(document, "boss", &spawn, &id), AF_ABSENT);
    EXPECT(af_document_add_spawn(document, "regen", &(af_spawn){.type = 'x'}, &id),
           AF_INVALID_ARGUMENT);
    EXPECT(af_document_add_spawn_set(document, &(af_spawn_set){.name = "empty"}), AF_DUPLICATE);
    OK(af_document_add_spawn(document, "empty", &spawn, &id));
    OK(af_document_spawn_set_at(document, 1, &set));
    cr_assert(set.first_spawn == FIXTURE_SPAWNS - 1 && set.spawn_count == 1);

    af_map *saved = opened(written(document));
    OK(af_map_find_spawn_set(saved, "empty", &set));
    OK(af_map_spawn(saved, set.first_spawn, &found));
    cr_assert(set.spawn_count == 1 && found.id == id && same_spawn(&found, &spawn));
}

Test(records, placements_are_edited_by_id)
{
    af_bytes file = kept(fixture_world());
    af_document *document = document_of(file);
    af_placement first, added = {.map = "isle", .has_server_id = true, .server_id = 7};
    EXPECT(af_document_add_placement(document, &added, NULL), AF_DUPLICATE);
    EXPECT(af_document_set_town(document, NULL), AF_WRONG_FORMAT);
    added.server_id = 8;
    OK(af_document_add_placement(document, &added, &added.id));
    added.base_x = 102400;
    OK(af_document_update_placement(document, &added));
    OK(af_document_placement_at(document, 0, &first));
    OK(af_document_remove_placement(document, first.id));

    af_document *reopened = document_of(written(document));
    EXPECT(af_document_placement(reopened, first.id, &first), AF_ABSENT);
    OK(af_document_placement_at(reopened, 2, &first));
    cr_assert(first.id == added.id && first.base_x == 102400 && !strcmp(first.map, "isle"));
    while (af_document_undo(document) == AF_OK)
        continue;
    cr_assert(writes_as(document, file));
}

Test(document, saves_over_an_open_file_and_leaves_nothing_else)
{
    af_bytes file = kept(fixture_map());
    const char *path = scratch("maps/vale.ashenfallmap");
    write_bytes(path, (struct bytes){file.data, file.size});
    af_map *reader;
    af_document *document;
    OK(af_map_open(path, &reader));
    OK(af_document_open(path, NULL, &document));
    OK(af_document_set_town(document, NULL));
    EXPECT(af_document_save(document, scratch("no/such/folder")), AF_IO_ERROR);
    EXPECT(af_document_save(document, scratch("maps")), AF_IO_ERROR);
    cr_assert(af_document_is_modified(document));
    OK(af_document_save(document, path));
    cr_assert_not(af_document_is_modified(document));

    struct bytes saved = read_bytes(path);
    cr_assert(writes_as(document, (af_bytes){saved.data, saved.size}));
    cr_assert_null(fixture_difference(reader, true));
    cr_assert_eq(list_files("").count, 1);
    af_document_close(document);
    af_map_close(reader);
}
