/* Each case changes one thing in a clean file, and says what is then read and reported. */
#include "samples.h"

#include <criterion/criterion.h>

struct oddity {
    enum text_format format;
    const char *from, *to;
    const char *said;  /* part of the findings; "" for none at all */
    const char *gives; /* part of the rewritten file; AS_CLEAN for all of it, or FAILS */
};

#define AS_CLEAN ""
#define FAILS NULL

static void check(const struct oddity *oddities, size_t count)
{
    for (const struct oddity *it = oddities; it < oddities + count; it++) {
        const char *clean = text_samples[it->format].clean;
        cr_assert(strstr(clean, it->from), "no \"%s\" in the sample", it->from);
        struct outcome got = rewrite(it->format, replace_all(clean, it->from, it->to));
        cr_expect(*it->said ? strstr(got.said, it->said) != NULL : *got.said == '\0',
                  "\"%s\" said: %s", it->to, got.said);
        cr_expect_eq(got.ok, it->gives != FAILS, "\"%s\" said: %s", it->to, got.said);
        if (got.ok && it->gives)
            cr_expect(*it->gives ? strstr(got.text, it->gives) != NULL : !strcmp(got.text, clean),
                      "\"%s\" gave: %s", it->to, got.text);
    }
}

#define CHECK(...)                                                                                 \
    do {                                                                                           \
        static const struct oddity oddities[] = {__VA_ARGS__};                                     \
        check(oddities, COUNT_OF(oddities));                                                       \
    } while (0)

Test(oddities, the_client_uses_the_first_key_and_the_server_the_last)
{
    CHECK({CLIENT_SETTING, "Base", "MapSize 9 9\nBase", "9 key-repeated", AS_CLEAN},
          {CLIENT_SETTING, "Base", "MapSize 4 5\nBase", "9 text-ignored", AS_CLEAN},
          {SERVER_SETTING, "Base", "MapSize 9 9\nBase", "4 key-repeated", "MapSize\t9\t9"});
}

Test(oddities, unknown_keys_and_half_lines_are_kept_in_order)
{
    CHECK({CLIENT_SETTING, "Terrain", "ENV\nMyKey a  \"b c\"\nmykey\nTerrain", "",
           "env\r\nmykey\ta \"b c\"\r\nmykey\r\nTerrainVisible"},
          {CLIENT_SETTING, "Terrain", "Start Fog\n1\n2 3\nEnd\nTerrain", "", "fog\t1 2 3\r\n"},
          {CLIENT_SETTING, "Terrain", "\x81\x41 1\nTerrain", "", "\x81\x41\t1"},
          {AREA_PROPERTY, "NumWater", "Wind 3\nNumWater", "", "NumWater 2\r\nwind\t3"},
          {MAP_PROPERTY, "\"season1/Bay\"", "season1/Bay", "", AS_CLEAN});
}

Test(oddities, numbers_are_read_as_atoi_and_atof_read_them)
{
    CHECK({CLIENT_SETTING, "0.500000", "0,5", "4 decimal-comma", "HeightScale\t0.000000"},
          {CLIENT_SETTING, "0.500000", "+.5e0", "", AS_CLEAN},
          {CLIENT_SETTING, "0.500000", "0.5f", "4 number-junk", AS_CLEAN},
          {CLIENT_SETTING, "200", "200.00", "", AS_CLEAN},
          {CLIENT_SETTING, "200", "200.7", "3 number-junk", AS_CLEAN},
          {CLIENT_SETTING, "128", "far", "6 number-junk", "ViewRadius\t0"},
          {CLIENT_SETTING, "442", "99999999999999999999", "out of range", "\t2147483647"},
          {AREA_DATA, "-5.000000", "-1.#IND00", "7 number-junk", "\n    -1.000000"},
          {AREA_DATA, "-5.000000", "nan", "7 number-junk", "225.000000\r\n    0.000000"},
          {AREA_DATA, "-5.000000", "1e99", "out of range", "    340282346638528859"},
          {AREA_DATA, "4000000000", "-294967296", "", AS_CLEAN});
}

Test(oddities, a_map_size_must_be_sound)
{
    CHECK({CLIENT_SETTING, "4\t5", "128 128", "", "MapSize\t128\t128"},
          {CLIENT_SETTING, "4\t5", "129 1", "8 limit-exceeded", FAILS},
          {CLIENT_SETTING, "4\t5", "-4 5", "8 file-garbled", FAILS},
          {SERVER_SETTING, "4\t5", "4,5", "4 file-garbled: MapSize needs two numbers", FAILS},
          {SERVER_SETTING, "\t51200\n", "", "5 file-truncated", FAILS},
          {SERVER_SETTING, "BasePosition\t25600\t51200\n", "", "key-missing", "Position\t0\t0"},
          {CLIENT_SETTING, "ScriptType", "Script", "text-not-stock", "MapSize\t4\t5"},
          {CLIENT_SETTING, "Bay.msenv", "\"Bay.msenv", "11 row-ignored", "Bay.txt\r\nTerrain"});
}

Test(oddities, an_object_may_stop_after_any_value_from_its_crc_on)
{
    CHECK({AREA_DATA, "    0.000000#0.000000#0.000000\r\n    0.000000\r\n", "", "", AS_CLEAN},
          {AREA_DATA, "1.500000#2.000000#225.000000", "90", "", "0.000000#0.000000#90.000000"},
          {AREA_DATA, "#225.000000", "", "6 number-junk", "1.500000#2.000000#1.500000"},
          {AREA_DATA, "#0.500000", "", "12 number-junk", "    77\r\n"},
          {AREA_DATA, "11 300", "11 300 #0.910000", "8 text-ignored", AS_CLEAN},
          {AREA_DATA, "11 300", "1 2 3 4 5 6 7 8 9", "8 text-ignored", "7 8\r\n"},
          {AREA_DATA, "11 300", "11 300 // door", "8 text-not-stock", AS_CLEAN},
          {AREA_DATA, "ObjectCount 2", "Start Object002\n1 2 3\nEnd\nObjectCount 3",
           "17 file-garbled", FAILS},
          {AREA_AMBIENCE, "    0.250000\r\n", "", "", "8000\r\n    0.000000"},
          {AREA_AMBIENCE, "0.250000", "0.25 1", "7 text-ignored", AS_CLEAN});
}

Test(oddities, only_blocks_that_the_client_finds_are_read)
{
    CHECK({AREA_DATA, "Start Object001", "ObjectCount 1\nect\nStart Object001",
           "12 block-not-loaded", "ObjectCount 1"},
          {AREA_DATA, "Object001", "Object1", "10 block-not-loaded", "ObjectCount 1"},
          {AREA_DATA, "Object001", "Object000", "10 key-repeated", "ObjectCount 1"},
          {AREA_DATA, "300\r\nEnd Object", "300", "9 block-not-loaded", "ObjectCount 1"},
          {AREA_DATA, "ObjectCount 2", "ObjectCount 5", "17 block-missing", AS_CLEAN},
          {AREA_DATA, "ObjectCount 2", "ObjectCount 2000000000", "17 limit-exceeded", FAILS},
          {AREA_DATA, "ObjectCount 2", "ObjectCount x", "17 file-garbled", FAILS},
          {AREA_DATA, "AreaDataFile", "", "text-not-stock", AS_CLEAN});
}

Test(oddities, a_texture_set_keeps_its_holes_and_survives_remarks)
{
    CHECK({TEXTURE_SET, "Count 1\r\nStart Texture001", "Count 4\r\nStart Texture003",
           "block-missing", "TextureCount 4\r\nStart Texture003"},
          {TEXTURE_SET, "dds\"", "dds\"<--- \xB0\xE6 2", "5 text-not-stock", AS_CLEAN},
          {TEXTURE_SET, "Count 1", "Count 01 <--- count", "3 text-ignored", AS_CLEAN},
          {TEXTURE_SET, "art\\", "my art\\", "", "\"d:\\my art\\Sand.dds\""},
          {TEXTURE_SET, "End Texture001",
           "End Texture001TextureSet\nTextureCount 2\nStart Texture001\nx 1 1 0 0 0 0 0\nEnd",
           "15 key-repeated", AS_CLEAN},
          {TEXTURE_SET, "    65535\r\n", "", "4 key-missing", "8\r\n    0\r\n"},
          {TEXTURE_SET, "    65535\r\nEnd Texture001\r\n", "", "4 file-truncated", FAILS},
          {TEXTURE_SET, "TextureCount 1", "List PackList", "without TextureCount", FAILS});
}

Test(oddities, rows_that_are_not_whole_are_reported)
{
    CHECK({ATLAS, "cave\t0", "pit 1 2\ncave\t0", "2 row-ignored", AS_CLEAN},
          {ATLAS, "4\t5", "4\t5\tnew", "1 text-ignored", AS_CLEAN},
          {ATLAS, "76800\t0\t1\t2\r\n", "768", "3 file-truncated", FAILS},
          {ATLAS, "\t", ";", "1 file-garbled", FAILS},
          {SERVER_INDEX, "3 cave", "#9 old\n//8 older\n\n3 cave", "", AS_CLEAN},
          {SERVER_INDEX, "3 cave", "pit\n3 cave", "2 row-ignored", AS_CLEAN},
          {SERVER_INDEX, "cave\n", "cave", "2 text-not-stock", AS_CLEAN},
          {ATLAS, "-51200", "(51200)", "column 3 is \"(51200)\"", "cave"},
          {ATLAS, "25600", "256.000", "1 number-junk", "\t256\t"},
          {SERVER_INDEX, " cave\n", "", "2 file-truncated", FAILS});
}

Test(oddities, empire_points_count_only_if_all_three_are_there)
{
    CHECK({TOWN, "1 2\n3 4\n5 6\n", "", "", "10 -20\n"},
          {TOWN, "5 6\n", "", "town-incomplete", "10 -20\n"},
          {TOWN, "5 6", "5 6 7 8", "4 text-ignored", AS_CLEAN},
          {TOWN, "-20", "-20 // town", "2 text-ignored", "10 -20\n"},
          {TOWN, "10 ", "10,5 ", "1 decimal-comma", "10 0\n"},
          {TOWN, "10 -20\n1 2\n3 4\n5 6\n", "", "file-empty", "0 0\n"},
          {TOWN, " -20\n1 2\n3 4\n5 6\n", "", "file-truncated", FAILS});
}

Test(oddities, a_spawn_file_is_a_stream_of_words)
{
    CHECK({SPAWNS, "\t15\t", " // wrapped\n15\n", "", AS_CLEAN},
          {SPAWNS, "101\n", "101 ", "", AS_CLEAN}, {SPAWNS, "101\n", "\"101\"\n", "", AS_CLEAN},
          {SPAWNS, "101\n", "101\n\"// a dog\"\t\"\"\n", "", AS_CLEAN},
          {SPAWNS, "101\n", "101//dog\n", "", AS_CLEAN},
          {SPAWNS, "101\n", "101//wild dog\n", "1 text-not-stock", AS_CLEAN},
          {SPAWNS, "ra\t", "#m 1 1 0 0 0 0 1s 1 1 1\nra\t", "3 text-not-stock", AS_CLEAN},
          {SPAWNS, "ra\t-1\t2\t0\t0\t0\t0\t3600s", "RA -1 2 0 0 0 0 1H", "3 text-not", AS_CLEAN},
          {SPAWNS, "m\t", "ms\t", "1 spawn-flag-unknown", AS_CLEAN},
          {SPAWNS, "\t101", "", "1 spawn-row-short: this row has 10 of its 11", FAILS},
          {SPAWNS, "\t", ",", "only spaces and tabs separate", FAILS},
          {SPAWNS, "\t101", "\t101\t0", "1 spawn-type-unknown: \"0\" follows a whole row", FAILS},
          {SPAWNS, "ra\t", "x\t", "3 spawn-type-unknown", FAILS},
          {SPAWNS, "\t7\n", "\n", "3 row-ignored", "e\t1\t2\t3\t4\t0\n"},
          {SPAWNS, "\t7\n", "", "3 file-truncated", FAILS});
}

Test(oddities, a_time_counts_only_digits_that_a_unit_follows)
{
    CHECK({SPAWNS, "90s", "1h30m15s", "", "\t5415s\t"},
          {SPAWNS, "90s", "60", "never appears; write \"60s\"", "\t0s\t"},
          {SPAWNS, "90s", "0", "1 spawn-time-unitless", "\t0s\t"},
          {SPAWNS, "90s", "0s", "", "\t0s\t"},
          {SPAWNS, "90s", "90S", "1 spawn-time-unitless", "\t0s\t"},
          {SPAWNS, "90s", "1m30", "write \"90s\"", "\t60s\t"},
          {SPAWNS, "90s", "1.5m", "1 number-junk", "\t900s\t"},
          {SPAWNS, "90s", "99999999999999999999999h", "1 number-junk", "\t4294967295s\t"});
}

Test(oddities, groups_load_as_on_the_server)
{
    CHECK({GROUPS, "Dog", "\"Wild Dog\"", "", "\t1\t\"Wild Dog\"\t101"},
          {GROUPS, "}", "3 Bear 110\n}", "6 row-ignored", AS_CLEAN},
          {GROUPS, "}", "1 Bear 110\n}", "6 key-repeated", AS_CLEAN},
          {GROUPS, "}", "}\nGroup b\n{\nVnum 5\nLeader a 1\n}", "7 key-repeated", AS_CLEAN},
          {GROUPS, "}", "}\nGroup b\n{\nVnum 6\n}", "7 row-ignored", AS_CLEAN},
          {GROUPS, "101\n}\n", "10", "1 file-truncated", FAILS},
          {GROUP_GROUPS, "6\t1", "6", "", AS_CLEAN});
}

Test(oddities, mob_tables_may_come_from_a_spreadsheet)
{
    CHECK({MOBS, "\t", ";", "", AS_CLEAN}, {MOBS, "101\tDog", "\"101\",\"Dog\",1", "", AS_CLEAN},
          {MOBS, "Dog", "Dog\tPAWN\t\t3", "", AS_CLEAN},
          {MOBS, "Dog", "\"\"\"Big\"\" Dog\"", "", "\"\"\"Big\"\" Dog\""},
          {MOBS, "VNUM\tLOCALE_NAME\n", "", "", AS_CLEAN}, {MOBS, "101", "101.0", "", AS_CLEAN},
          {MOBS, "101", "n/a", "2 text-ignored", "NAME\n102"},
          {MOBS, "Wolf", "Wolf\n101\tCat", "4 text-ignored", AS_CLEAN});
}

Test(oddities, an_empty_list_of_maps_is_a_warning)
{
    cr_assert(findings_find(rewrite(ATLAS, "").findings, &CODE_FILE_EMPTY));
    cr_assert(findings_find(rewrite(SERVER_INDEX, "\n").findings, &CODE_FILE_EMPTY));
}

Test(oddities, a_byte_order_mark_is_part_of_a_name_only_inside_quotes)
{
    CHECK({ATLAS, "cave\t0", " \xEF\xBB\xBF cave\t0", "", AS_CLEAN},
          {ATLAS, "cave\t0", "\"\xEF\xBB\xBFpit\"\t0", "", "\"\xEF\xBB\xBFpit\""});
}

Test(oddities, a_time_with_no_unit_is_placed_on_the_map)
{
    struct place place = rewrite(SPAWNS, "m 3 4 0 0 0 0 60 100 1 1\n").findings->items[0].place;
    cr_assert(place.on_map && place.x == 300 && place.y == 400);
}
