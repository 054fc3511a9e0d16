#include "opened.h"
#include "reference.h"

#include <math.h>
#include <string.h>

/* One chunk, flat at 0 but for what the caller sets. */
static af_ground *one_chunk(af_layer layer, const void *raw, size_t size)
{
    af_builder *builder;
    af_encoder *encoder;
    af_bytes blob;
    OK(af_builder_create(&(af_map_info){.width = 1, .height = 1, .height_scale = 0.5F}, &builder));
    OK(af_encoder_create(&encoder));
    OK(af_encode(encoder, layer, raw, size, &blob));
    OK(af_builder_set_blob(builder, (af_chunk_pos){0, 0}, layer, blob));
    af_encoder_free(encoder);
    return ground_of(opened(kept(fixture_finish(builder))));
}

Test(ground, queries_match_the_chunks)
{
    af_map *map = opened_fixture();
    struct reference *reference = reference_create(map);
    cr_assert_eq(reference_check_queries(reference, ground_of(map), 300000), 0);
    reference_free(reference);
}

Test(ground, picks_match_brute_force_across_holes)
{
    af_map *map = opened_fixture();
    struct reference *reference = reference_create(map);
    struct ray_tally tally = reference_check_rays(reference, ground_of(map), 6000);
    cr_assert_eq(tally.wrong, 0, "%u wrong", tally.wrong);
    cr_assert(tally.hits > 2000 && tally.misses > 500);
    reference_free(reference);
}

Test(ground, the_references_notice_other_ground)
{
    static af_heights flat;
    struct reference *reference = reference_create(opened_fixture());
    af_ground *other = one_chunk(AF_LAYER_HEIGHT, &flat, sizeof flat);
    cr_assert_gt(reference_check_queries(reference, other, 100), 0);
    cr_assert_gt(reference_check_rays(reference, other, 100).wrong, 0);
    reference_free(reference);
}

Test(ground, height_follows_the_drawn_diagonal)
{
    static af_heights heights = {{[0] = 400}};
    af_ground *ground = one_chunk(AF_LAYER_HEIGHT, &heights, sizeof heights);
    float height;
    af_vec3 normal;
    OK(af_ground_height(ground, 100, 100, &height));
    cr_assert_eq(height, 0, "the other diagonal would give 100");
    OK(af_ground_height(ground, 50, 50, &height));
    cr_assert_eq(height, 100);
    OK(af_ground_normal(ground, 50, 50, &normal));
    cr_assert_float_eq(normal.x, 1 / sqrt(3), 1e-6);
    cr_assert(normal.y == normal.x && normal.z == normal.x);
}

Test(ground, holes_and_the_outside_say_so)
{
    af_ground *ground = ground_of(opened_fixture());
    float height;
    uint8_t byte;
    EXPECT(af_ground_height(ground, 30000, 30000, &height), AF_ABSENT);
    EXPECT(af_ground_height(ground, 60000, 30000, &height), AF_ABSENT);
    OK(af_ground_attr(ground, 60000, 30000, &byte));
    EXPECT(af_ground_tile(ground, 60000, 30000, &byte), AF_ABSENT);
    EXPECT(af_ground_height(ground, -0.01F, 0, &height), AF_OUTSIDE);
    EXPECT(af_ground_height(ground, 76800, 0, &height), AF_OUTSIDE);
    EXPECT(af_ground_height(ground, NAN, 0, &height), AF_OUTSIDE);
}

Test(ground, a_ray_must_have_a_direction_and_be_finite)
{
    af_ground *ground = ground_of(opened_fixture());
    af_hit hit;
    EXPECT(af_ground_pick(ground, &(af_ray){{1, 1, 1}, {0, 0, 0}, 0}, &hit), AF_INVALID_ARGUMENT);
    EXPECT(af_ground_pick(ground, &(af_ray){{NAN, 1, 1}, {0, 0, 1}, 0}, &hit), AF_INVALID_ARGUMENT);
    OK(af_ground_pick(ground, &(af_ray){{0, 0, 1e9F}, {0, 0, -1e-20F}, 0}, &hit));
    cr_assert_float_eq(hit.position.z, fixture_height(0, 0) * 0.5, 0.01);
}

Test(ground, the_quadtree_bounds_seventeen_vertices_a_side)
{
    static af_heights heights = {{[16 * 129 + 16] = 900}};
    af_ground *ground = one_chunk(AF_LAYER_HEIGHT, &heights, sizeof heights);
    af_quadtree_level leaves, root;
    cr_assert_eq(af_ground_quadtree_depth(ground), 4);
    OK(af_ground_quadtree_level(ground, 0, &leaves));
    OK(af_ground_quadtree_level(ground, 3, &root));
    for (uint32_t i = 0; i < 64; i++)
        cr_assert_eq(leaves.nodes[i].max, i % 8 < 2 && i / 8 < 2 ? 900 : 0);
    cr_assert(root.nodes == leaves.nodes + 64 + 16 + 4 && root.nodes->max == 900);

    OK(af_ground_quadtree_level(ground_of(opened_fixture()), 3, &root));
    cr_assert(root.width == 3 && root.height == 2 && root.nodes[4].min > root.nodes[4].max);
}

static af_water_sample sea_with(uint32_t first_level_cells, uint32_t other_levels)
{
    static af_water water;
    memset(water.cells, AF_WATER_DRY, sizeof water.cells);
    water.level_count = 200;
    for (uint32_t i = 0; i < water.level_count; i++)
        water.levels[i] = (int32_t)(1000 + i);
    for (uint32_t i = 0; i < first_level_cells; i++)
        water.cells[i] = 0;
    for (uint32_t i = 0; i < other_levels; i++)
        water.cells[127 * 128 + i] = water.cells[i * 128 + 127] = (uint8_t)(1 + i);
    water.cells[64 * 128 + 64] = 0; /* a well */
    return af_ground_sea(one_chunk(AF_LAYER_WATER, &water, af_water_size(&water)));
}

Test(sea, needs_an_eighth_of_the_perimeter_at_one_level)
{
    cr_assert_not(sea_with(0, 0).wet);
    cr_assert_not(sea_with(63, 120).wet, "63 of 508 cells");
    af_water_sample sea = sea_with(64, 120);
    cr_assert(sea.wet && sea.level == 1000 && sea.height == 500);
    cr_assert_eq(af_ground_sea(ground_of(opened_fixture())).level, FIXTURE_SEA_LEVEL);
}

Test(rings, copy_the_neighbours_or_repeat_the_edge)
{
    static af_height_ring heights;
    static af_tile_ring tiles;
    af_ground *ground = ground_of(opened_fixture());
    OK(af_ground_height_ring(ground, (af_chunk_pos){1, 0}, &heights));
    OK(af_ground_tile_ring(ground, (af_chunk_pos){1, 0}, &tiles));
    /* North is off the map and south is a hole, but south-west is a chunk. */
    for (uint32_t i = 0; i < 131 * 131; i++) {
        uint32_t x = 127 + i % 131, y = i < 131 ? 0 : i / 131 - 1;
        cr_assert_eq(heights.values[i], fixture_height(x, y > 128 && x > 127 ? 128 : y));
    }
    for (uint32_t i = 0; i < 258 * 258; i++) {
        uint32_t x = 255 + i % 258, y = i < 258 ? 0 : i / 258 - 1;
        cr_assert_eq(tiles.values[i], fixture_tile(x, y > 255 && x > 255 ? 255 : y));
    }
    EXPECT(af_ground_height_ring(ground, (af_chunk_pos){1, 1}, &heights), AF_ABSENT);
    EXPECT(af_ground_tile_ring(ground, (af_chunk_pos){3, 0}, &tiles), AF_OUTSIDE);
}

Test(splat, reaches_under_higher_slots_and_is_blurred)
{
    static af_tiles tiles;
    static af_tile_ring mask;
    for (uint32_t i = 0; i < sizeof tiles; i++)
        tiles.values[i] = i % 256 < 100 ? 1 : i % 256 < 110 ? 2 : 3;
    af_ground *ground = one_chunk(AF_LAYER_TILE, &tiles, sizeof tiles);
    OK(af_ground_splat_mask(ground, (af_chunk_pos){0, 0}, 2, &mask));
    const uint8_t *row = &mask.values[50 * 258 + 1];
    const uint8_t expected[] = {0,   48,  207, 255, 255, 255, 255, 255,
                                255, 255, 255, 255, 207, 48,  0};
    cr_assert_arr_eq(row + 98, expected, sizeof expected);
}

Test(splat, agrees_across_a_chunk_border)
{
    static af_tile_ring west, east;
    af_ground *ground = ground_of(opened_fixture());
    OK(af_ground_splat_mask(ground, (af_chunk_pos){0, 0}, 2, &west));
    OK(af_ground_splat_mask(ground, (af_chunk_pos){1, 0}, 2, &east));
    for (size_t y = 0; y < 250; y++)
        cr_assert_arr_eq(&west.values[y * 258 + 256], &east.values[y * 258], 2);
}
