#include "samples.h"

#include "base/random.h"
#include "legacy_importers/formats/rasters.h"
#include "legacy_importers/formats/server_attr.h"

#include <criterion/criterion.h>

#define NEW(type) ARENA_NEW(test_arena(), type, 1)

static void *noise(size_t size)
{
    struct random random = {size};
    uint8_t *bytes = arena_alloc_raw(test_arena(), size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)random_next(&random);
    return bytes;
}

/* Checks that `read`, an expression of `parse` and `bytes`, refuses every shorter file but one of
 * `other_size`, and then reads the whole with two bytes added, reporting them. */
#define CHECK_LENGTHS(file, other_size, read)                                                      \
    do {                                                                                           \
        for (size_t size = 0; size < (file).size; size++) {                                        \
            struct findings findings;                                                              \
            findings_init(&findings, NULL);                                                        \
            const struct parse *parse = &(struct parse){test_arena(), &findings, "file"};          \
            struct bytes bytes = bytes_of((file).data, size);                                      \
            if (size != (other_size) &&                                                            \
                ((read) || !findings_find(&findings, &CODE_FILE_TRUNCATED)))                       \
                cr_assert_fail("%zu bytes were not refused as cut", size);                         \
            findings_free(&findings);                                                              \
        }                                                                                          \
        buffer_add_text(&(file), "\r\n");                                                          \
        const struct parse *parse = new_parse("file");                                             \
        struct bytes bytes = buffer_finish(&(file), test_arena());                                 \
        cr_assert((read) && findings_find(parse->findings, &CODE_TRAILING_BYTES));                 \
    } while (0)

Test(rasters, heights_are_the_inside_of_the_ring)
{
    af_height_ring *ring = noise(sizeof *ring);
    af_heights *heights = NEW(af_heights);
    struct buffer file = {0};
    height_raw_write(ring, &file);
    cr_assert_eq(file.size, 34322);
    CHECK_LENGTHS(file, SIZE_MAX, height_raw_read(parse, bytes, heights));
    cr_assert_eq(heights->values[0], ring->values[131 + 1]);
    cr_assert_eq(heights->values[128 * 129 + 128], ring->values[129 * 131 + 129]);
}

Test(rasters, tiles_are_the_inside_of_the_ring)
{
    af_tile_ring *ring = noise(sizeof *ring);
    af_tiles *tiles = NEW(af_tiles);
    struct buffer file = {0};
    tile_raw_write(ring, &file);
    CHECK_LENGTHS(file, SIZE_MAX, tile_raw_read(parse, bytes, tiles));
    cr_assert_arr_eq(&tiles->values[255 * 256], &ring->values[256 * 258 + 1], 256);
}

Test(rasters, attr_keeps_every_bit_and_checks_its_header)
{
    af_attrs *attrs = noise(sizeof *attrs), *back = NEW(af_attrs);
    struct buffer file = {0};
    attr_write(attrs, &file);
    cr_assert_arr_eq(file.data, "\x4A\x0A\x00\x01\x00\x01", 6);
    for (size_t i = 0; i < 6; i++) {
        file.data[i] ^= 1;
        cr_assert_not(attr_read(new_parse(""), buffer_bytes(&file), back));
        file.data[i] ^= 1;
    }
    CHECK_LENGTHS(file, SIZE_MAX, attr_read(parse, bytes, back));
    cr_assert_arr_eq(back, attrs, sizeof *attrs);
}

Test(rasters, water_levels_are_16_or_32_bits_by_the_size_of_the_file)
{
    af_water *water = NEW(af_water), *back = noise(sizeof *back);
    *water = (af_water){.cells = {1, 0, AF_WATER_DRY}, .levels = {-70000, 9}, .level_count = 2};
    struct buffer file = {0};
    water_write(water, &file);
    size_t narrow_size = file.size - 4;
    cr_assert(water_read(new_parse(""), bytes_of(file.data, narrow_size), back));
    cr_assert(back->levels[0] == 0xEE90 && back->levels[1] == 0xFFFE);
    CHECK_LENGTHS(file, narrow_size, water_read(parse, bytes, back));
    cr_assert_arr_eq(back, water, sizeof *water);
}

Test(rasters, a_shadow_map_of_another_size_is_a_warning)
{
    const struct parse *parse = new_parse("");
    shadow_raw_check(parse, bytes_of(noise(SHADOW_RAW_BYTES), SHADOW_RAW_BYTES));
    cr_assert_eq(parse->findings->count, 0);
    shadow_raw_check(parse, bytes_of_string("short"));
    cr_assert(findings_find(parse->findings, &CODE_SHADOW_SIZE));
}

/* Marks each sectree with its place. A context makes it fail. */
static bool fill_with_places(void *context, af_chunk_pos pos, af_server_block *out)
{
    memset(out, 0, sizeof *out);
    for (uint32_t i = 0; i < COUNT_OF(out->sectrees); i++)
        out->sectrees[i].cells[9] = (pos.y * 4 + i / 4) << 16 | (pos.x * 4 + i % 4) / 2;
    return !context;
}

static struct buffer grid_file(af_size size, struct pool *pool)
{
    struct buffer file = {0};
    cr_assert(server_attr_write(size, fill_with_places, NULL, pool, &file));
    return file;
}

Test(server_attr, a_grid_of_any_size_reads_back_and_threads_do_not_change_it)
{
    struct pool *pool = pool_create(3);
    struct buffer file = grid_file((af_size){6, 9}, pool), alone = grid_file((af_size){6, 9}, NULL);
    cr_assert(bytes_equal(buffer_bytes(&file), buffer_finish(&alone, test_arena())));
    struct server_attr attr;
    af_sectree *sectree = NEW(af_sectree);
    const struct parse *parse = new_parse("");
    cr_assert(server_attr_open(parse, buffer_finish(&file, test_arena()), &attr));
    cr_assert(attr.width == 6 && attr.height == 9);
    for (uint32_t i = 0; i < 6 * 9; i++) {
        cr_assert(server_attr_decode(parse, &attr, i % 6, i / 6, sectree));
        cr_assert_eq(sectree->cells[9], (i / 6) << 16 | i % 6 / 2);
    }
    cr_assert_not(server_attr_write((af_size){6, 9}, fill_with_places, pool, pool, &file));
    cr_assert_eq(file.size, 0);
    pool_destroy(pool);
}

Test(server_attr, every_cut_is_refused_on_opening)
{
    struct buffer file = grid_file((af_size){2, 2}, NULL);
    struct server_attr attr;
    CHECK_LENGTHS(file, SIZE_MAX, server_attr_open(parse, bytes, &attr));
}

Test(server_attr, a_wild_header_or_stream_is_refused)
{
    struct buffer file = grid_file((af_size){1, 1}, NULL);
    struct server_attr attr;
    cr_assert(server_attr_open(new_parse(""), buffer_bytes(&file), &attr));
    file.data[file.size - 8] ^= 0xFF;
    file.data[file.size - 3] ^= 0xFF;
    cr_assert_not(server_attr_decode(new_parse(""), &attr, 0, 0, NEW(af_sectree)));
    const uint32_t widths[] = {0, AF_MAX_SERVER_SIDE + 1, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        store_le32(file.data, widths[i]);
        cr_assert_not(server_attr_open(new_parse(""), buffer_bytes(&file), &attr));
    }
    buffer_free(&file);
}
