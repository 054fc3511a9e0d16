#include "opened.h"

#include <stdlib.h>
#include <string.h>

/* Offsets from docs/format.md. */
enum {
    MAJOR = 8,
    MINOR = 10,
    SECTION_COUNT = 12,
    HEADER_CRC = 60,
    TABLE = 64,
    ENTRY = 32,
    ENTRY_FLAGS = 4,
    ENTRY_OFFSET = 8,
    ENTRY_CRC = 24,
    ENTRY_TABLE_SIZE = 28
};

static uint32_t word(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static void set_word(uint8_t *bytes, uint32_t value)
{
    memcpy(bytes, &value, sizeof value);
}

/* Repairs the CRCs of the header and of each section's table. */
static void reseal(af_buffer file)
{
    size_t count = word(file.data + SECTION_COUNT);
    if (count > (file.size - TABLE) / ENTRY)
        return;
    for (uint8_t *entry = file.data + TABLE; entry < file.data + TABLE + count * ENTRY;
         entry += ENTRY) {
        uint64_t offset = word(entry + ENTRY_OFFSET), size = word(entry + ENTRY_TABLE_SIZE);
        if (offset + size <= file.size)
            set_word(entry + ENTRY_CRC, af_crc32(0, file.data + offset, size));
    }
    set_word(file.data + HEADER_CRC,
             af_crc32(af_crc32(0, file.data, HEADER_CRC), file.data + TABLE, count * ENTRY));
}

static af_result open_and_check(const uint8_t *data, size_t size)
{
    af_map *map;
    af_result result = af_map_open_memory(data, size, &map);
    if (result == AF_OK)
        result = af_container_check(af_map_container(map), NULL);
    af_map_close(map);
    return result;
}

Test(container, every_byte_is_checked)
{
    af_buffer file = fixture_map();
    for (size_t i = 0; i < file.size; i++) {
        file.data[i] ^= (uint8_t)(1 << i % 8);
        if (open_and_check(file.data, file.size) == AF_OK)
            cr_assert_fail("a flip in byte %zu passed", i);
        file.data[i] ^= (uint8_t)(1 << i % 8);
    }
    OK(open_and_check(file.data, file.size));
    af_buffer_free(&file);
}

Test(container, every_cut_and_any_addition_is_refused)
{
    af_buffer file = fixture_map();
    for (size_t size = 0; size < file.size; size++)
        if (open_and_check(file.data, size) != (size < 8 ? AF_WRONG_FORMAT : AF_TRUNCATED))
            cr_assert_fail("a cut at %zu", size);
    uint8_t *longer = memcpy(calloc(1, file.size + 16), file.data, file.size);
    EXPECT(open_and_check(longer, file.size + 16), AF_CORRUPT);
    free(longer);
    af_buffer_free(&file);
}

Test(container, a_damaged_blob_is_named_and_spoils_only_itself)
{
    static af_tiles tiles;
    af_buffer file = fixture_map();
    af_map *map = opened(kept(file));
    af_bytes blob;
    af_damage damage;
    OK(af_map_blob(map, (af_chunk_pos){1, 0}, AF_LAYER_TILE, &blob));
    file.data[blob.data - file.data + 20] ^= 1;
    EXPECT(af_container_check(af_map_container(map), &damage), AF_CORRUPT);
    cr_assert(!strcmp(damage.tag, "TILE") && file.data + damage.offset == blob.data);
    EXPECT(af_map_read_tiles(map, (af_chunk_pos){1, 0}, &tiles), AF_CORRUPT);
    OK(af_map_read_tiles(map, (af_chunk_pos){0, 0}, &tiles));
}

Test(container, takes_later_minors_but_no_later_major_or_unknown_required_section)
{
    af_builder *builder = fixture_builder(false);
    OK(af_builder_add_section(builder, "next", 0, (af_bytes){0}));
    af_buffer file = fixture_finish(builder);
    uint8_t *last_entry = file.data + TABLE + (word(file.data + SECTION_COUNT) - 1) * ENTRY;
    file.data[MINOR] = 9;
    reseal(file);
    cr_assert_null(fixture_difference(opened(kept(file)), false));
    last_entry[ENTRY_FLAGS] = AF_SECTION_REQUIRED;
    reseal(file);
    EXPECT(open_and_check(file.data, file.size), AF_UNSUPPORTED);
    last_entry[ENTRY_FLAGS] = 0;
    file.data[MAJOR] = 2;
    reseal(file);
    EXPECT(open_and_check(file.data, file.size), AF_UNSUPPORTED);
}

Test(container, the_deep_check_sees_what_crcs_cannot)
{
    af_buffer file = fixture_map();
    af_section chunks;
    af_damage damage;
    OK(af_container_find(af_map_container(opened(kept(file))), "CHNK", &chunks));
    file.data[chunks.offset + 32]++; /* the first chunk's lowest height */
    reseal(file);
    OK(open_and_check(file.data, file.size));
    EXPECT(af_map_verify(opened(kept(file)), &damage), AF_CORRUPT);
    cr_assert_str_eq(damage.tag, "CHNK");
}

/* Rebuilding a map reads every record, string and blob in it. */
static bool opens_and_reads(af_buffer file)
{
    af_map *map;
    af_buffer copy;
    bool current;
    if (af_map_open_memory(file.data, file.size, &map) != AF_OK)
        return false;
    af_map_overrides_current(map, &current);
    af_map_copy_without(map, NULL, 0, &copy);
    af_buffer_free(&copy);
    af_map_close(map);
    return true;
}

Test(container, any_word_of_any_table_is_refused_or_read_safely)
{
    af_bytes original = kept(fixture_map());
    af_buffer file = {malloc(original.size), original.size};
    af_section heights;
    OK(af_container_find(af_map_container(opened(original)), "HGHT", &heights));
    uint32_t read = 0, refused = 0;
    for (size_t offset = MAJOR; offset < heights.offset + 32; offset += 4) {
        const uint32_t values[] = {0, word(original.data + offset) + 1, 0x7FFFFFF0, UINT32_MAX};
        for (size_t i = 0; i < sizeof values / sizeof values[0]; i++) {
            memcpy(file.data, original.data, original.size);
            set_word(file.data + offset, values[i]);
            reseal(file);
            ++*(opens_and_reads(file) ? &read : &refused);
        }
    }
    cr_assert(read > 1000 && refused > 500, "%u read, %u refused", read, refused);
    free(file.data);
}
