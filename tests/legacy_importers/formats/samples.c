#include "samples.h"

#include "legacy_importers/formats/area_data.h"
#include "legacy_importers/formats/atlas.h"
#include "legacy_importers/formats/groups.h"
#include "legacy_importers/formats/mobs.h"
#include "legacy_importers/formats/property.h"
#include "legacy_importers/formats/server_index.h"
#include "legacy_importers/formats/settings.h"
#include "legacy_importers/formats/spawns.h"
#include "legacy_importers/formats/texture_set.h"
#include "legacy_importers/formats/town.h"

#include <criterion/criterion.h>

/* Defines rewrite_NAME from a call that reads into `value` and one that writes it. */
#define REWRITER(name, type, read, write)                                                          \
    static bool rewrite_##name(const struct parse *parse, struct bytes bytes, struct buffer *out)  \
    {                                                                                              \
        type value;                                                                                \
        if (!(read))                                                                               \
            return false;                                                                          \
        write;                                                                                     \
        return true;                                                                               \
    }
#define PLAIN_REWRITER(name, type)                                                                 \
    REWRITER(name, type, name##_read(parse, bytes, &value), name##_write(&value, out))

PLAIN_REWRITER(client_setting, struct client_setting)
PLAIN_REWRITER(map_property, struct map_property)
PLAIN_REWRITER(area_property, struct area_property)
PLAIN_REWRITER(area_data, struct object_rows)
PLAIN_REWRITER(area_ambience, struct ambience_rows)
PLAIN_REWRITER(texture_set, struct texture_set)
PLAIN_REWRITER(atlas, struct atlas)
PLAIN_REWRITER(property, struct property)
PLAIN_REWRITER(server_setting, struct server_setting)
PLAIN_REWRITER(server_index, struct server_index)
PLAIN_REWRITER(town, af_town)
REWRITER(spawns, struct spawn_rows, spawns_read(parse, bytes, true, &value),
         spawns_write(&value, out))
REWRITER(groups, struct groups, groups_read(parse, bytes, GROUPS_OF_MOBS, &value),
         groups_write(&value, GROUPS_OF_MOBS, out))
REWRITER(group_groups, struct groups, groups_read(parse, bytes, GROUPS_OF_GROUPS, &value),
         groups_write(&value, GROUPS_OF_GROUPS, out))
REWRITER(mobs, struct mobs, mobs_read(parse, bytes, NULL, &value), mobs_write(&value, out))

const struct text_sample text_samples[TEXT_FORMAT_COUNT] = {
    [CLIENT_SETTING] = {"setting.txt", rewrite_client_setting,
                        "ScriptType\tMapSetting\r\n\r\nCellScale\t200\r\nHeightScale\t0.500000\r\n"
                        "\r\nViewRadius\t128\r\n\r\nMapSize\t4\t5\r\nBasePosition\t240\t442\r\n"
                        "TextureSet\ttextureset\\Bay.txt\r\nEnvironment\tBay.msenv\r\n"
                        "TerrainVisible\t0\r\nEnvironment1\tdusk.msenv\r\n"
                        "EnvironmentRange1\t1 2 30 40\r\n\r\n"},
    [MAP_PROPERTY] = {"mapproperty.txt", rewrite_map_property,
                      "ScriptType MapProperty\r\n\r\nMapType \"Outdoor\"\r\n"
                      "ParentMapName \"season1/Bay\"\r\n\r\n"},
    [AREA_PROPERTY] = {"areaproperty.txt", rewrite_area_property,
                       "ScriptType AreaProperty\r\n\r\nAreaName \"pier\"\r\n\r\n"
                       "NumWater 2\r\n\r\n"},
    [AREA_DATA] = {"areadata.txt", rewrite_area_data,
                   "AreaDataFile\r\n\r\n"
                   "Start Object000\r\n    100.500000 -200.250000 30.000000\r\n    4000000000\r\n"
                   "    1.500000#2.000000#225.000000\r\n    -5.000000\r\n    11 300\r\n"
                   "End Object\r\n"
                   "Start Object001\r\n    1.000000 -2.000000 3.000000\r\n"
                   "    77#1.000000#2.000000#0.500000\r\n    0.000000#0.000000#0.000000\r\n"
                   "    0.000000\r\nEnd Object\r\n\r\nObjectCount 2\r\n"},
    [AREA_AMBIENCE] = {"areaambiencedata.txt", rewrite_area_ambience,
                       "AreaAmbienceDataFile\r\n\r\nStart Object000\r\n"
                       "    10.000000 -20.000000 30.000000\r\n    99\r\n    8000\r\n"
                       "    0.250000\r\nEnd Object\r\n\r\nObjectCount 1\r\n"},
    [TEXTURE_SET] = {"bay.txt", rewrite_texture_set,
                     "TextureSet\r\n\r\nTextureCount 1\r\nStart Texture001\r\n"
                     "    \"d:\\art\\Sand.dds\"\r\n    5.000000\r\n    6.000000\r\n"
                     "    0.500000\r\n    0.250000\r\n    7\r\n    8\r\n    65535\r\n"
                     "End Texture001\r\n"},
    [ATLAS] = {"atlasinfo.txt", rewrite_atlas,
               "season1\\Bay\t25600\t-51200\t4\t5\r\ncave\t0\t0\t1\t2\r\ncave\t76800\t0\t1\t2\r\n"},
    [PROPERTY] = {"oak.prt", rewrite_property,
                  "YPRT\r\n4000000000\r\ntreefile\t\t\"d:/art/oak.spt\"\r\n"
                  "propertyname\t\t\"Oak\"\r\npropertytype\t\t\"Tree\"\r\n"},
    [SERVER_SETTING] = {"Setting.txt", rewrite_server_setting,
                        "ScriptType\tMapSetting\nHeightScale\t0.500000\nCellScale\t200\n"
                        "MapSize\t4\t5\nBasePosition\t25600\t51200\n"},
    [SERVER_INDEX] = {"index", rewrite_server_index, "21 Bay\n3 cave\n"},
    [TOWN] = {"Town.txt", rewrite_town, "10 -20\n1 2\n3 4\n5 6\n"},
    [SPAWNS] = {"regen.txt", rewrite_spawns,
                "m\t10\t20\t3\t4\t5\t15\t90s\t5000\t2\t101\ne\t1\t2\t3\t4\t0\n"
                "ra\t-1\t2\t0\t0\t0\t0\t3600s\t100\t1\t7\n"},
    [GROUPS] = {"group.txt", rewrite_groups,
                "Group\tpack\n{\n\tVnum\t5\n\tLeader\tWolf\t102\n\t1\tDog\t101\n}\n"},
    [GROUP_GROUPS] = {"group_group.txt", rewrite_group_groups,
                      "Group\twoods\n{\n\tVnum\t7\n\t1\t5\t3\n\t2\t6\t1\n}\n"},
    [MOBS] = {"mob_names.txt", rewrite_mobs, "VNUM\tLOCALE_NAME\n101\tDog\n102\tWolf\n"},
};

const struct parse *new_parse(const char *file)
{
    struct parse *parse = ARENA_NEW(test_arena(), struct parse, 1);
    *parse = (struct parse){test_arena(), ARENA_NEW(test_arena(), struct findings, 1), file};
    findings_init(parse->findings, NULL);
    return parse;
}

static const char *finish_text(struct buffer *buffer)
{
    return (const char *)buffer_finish(buffer, test_arena()).data;
}

struct outcome rewrite_bytes(enum text_format format, struct bytes bytes)
{
    const struct parse *parse = new_parse(text_samples[format].file);
    struct buffer text = {0}, said = {0};
    /* Of the exact size, so that the sanitizer sees a read past the end. */
    uint8_t *copy = memcpy(arena_alloc_raw(test_arena(), bytes.size), bytes.data, bytes.size);
    bool ok = text_samples[format].rewrite(parse, bytes_of(copy, bytes.size), &text);
    for (size_t i = 0; i < parse->findings->count; i++) {
        const struct finding *finding = &parse->findings->items[i];
        buffer_printf(&said, "%u %s: %s\n", finding->place.line, finding->code->name,
                      finding->message);
    }
    struct outcome outcome = {ok, finish_text(&text), parse->findings, finish_text(&said)};
    if (findings_count(parse->findings, SEVERITY_ERROR) != (ok ? 0 : 1))
        cr_assert_fail("%s returned %d, and said: %s", parse->file, ok, outcome.said);
    return outcome;
}

struct outcome rewrite(enum text_format format, const char *text)
{
    return rewrite_bytes(format, bytes_of_string(text));
}

const char *replace_all(const char *text, const char *from, const char *to)
{
    struct buffer out = {0};
    for (const char *hit; (hit = strstr(text, from)); text = hit + strlen(from))
        buffer_printf(&out, "%.*s%s", (int)(hit - text), text, to);
    buffer_add_text(&out, text);
    return finish_text(&out);
}
