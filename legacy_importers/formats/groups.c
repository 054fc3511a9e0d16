#include "legacy_importers/formats/groups.h"

#include "base/text.h"
#include "legacy_importers/formats/numbers.h"
#include "legacy_importers/formats/reader.h"

#include <ashenfall.h>
#include <inttypes.h>
#include <stdlib.h>

/* The server looks for members 1, 2, … and stops at the first that is missing. */
enum {
    LEADER = 0,
    MEMBER_SLOTS = 256,
};

struct group_parser {
    struct reader *reader;
    enum group_file kind;
    struct groups *groups;
    bool open, has_vnum;
    struct group group;
    struct group_member members[MEMBER_SLOTS]; /* by number; `line` is 0 where there is none */
    size_t slots_used;
};

static void close_group(struct group_parser *parser)
{
    struct reader *reader = parser->reader;
    struct group *group = &parser->group;
    size_t slot = parser->kind == GROUPS_OF_MOBS ? LEADER : 1;
    if (!parser->has_vnum || (slot == LEADER && parser->members[LEADER].line == 0)) {
        reader_note(reader, &CODE_ROW_IGNORED, group->line,
                    "group \"%s\" has no %s, so the server does not load it; add one",
                    reader_show(reader, group->name), parser->has_vnum ? "Leader" : "Vnum");
    } else if (reader_has_room(reader, parser->groups->count, AF_MAX_RECORDS, "groups")) {
        for (; slot < parser->slots_used && parser->members[slot].line > 0; slot++)
            *LIST_PUSH(reader->parse->arena, group) = parser->members[slot];
        if (slot < parser->slots_used)
            reader_note(reader, &CODE_ROW_IGNORED, parser->members[parser->slots_used - 1].line,
                        "group %" PRIu32 " has no member %zu, so the server loads none after it; "
                        "number the members in order",
                        group->vnum, slot);
        *LIST_PUSH(reader->parse->arena, parser->groups) = *group;
    }
    memset(parser->members, 0, parser->slots_used * sizeof *parser->members);
    parser->slots_used = 0;
    parser->open = parser->has_vnum = false;
}

static void open_group(struct group_parser *parser, const struct line *line)
{
    if (parser->open) {
        reader_note(parser->reader, &CODE_TEXT_NOT_STOCK, line->number,
                    "the group before this one has no }, so the stock server loads none from here "
                    "on; add it");
        close_group(parser);
    }
    const char *name = line->count > 1 ? line->items[1].text : "";
    parser->group = (struct group){.name = reader_keep(parser->reader, name), .line = line->number};
    parser->open = true;
}

/* `Leader name vnum` and `1 name vnum`, or `1 vnum weight`. */
static void read_member(struct group_parser *parser, const struct line *line, size_t slot)
{
    struct reader *reader = parser->reader;
    struct group_member *member = &parser->members[slot];
    size_t vnum_at = parser->kind == GROUPS_OF_MOBS ? 2 : 1;
    if (line->count <= vnum_at || member->line > 0) {
        reader_note(reader, member->line > 0 ? &CODE_KEY_REPEATED : &CODE_ROW_IGNORED, line->number,
                    "the server does not load this member, because %s",
                    member->line > 0 ? "its number is taken" : "it has no vnum");
        return;
    }
    *member = (struct group_member){.name = "", .weight = 1, .line = line->number};
    member->vnum = reader_uint(reader, line->items[vnum_at], "the member's vnum");
    if (parser->kind == GROUPS_OF_MOBS)
        member->name = reader_keep(reader, line->items[1].text);
    else if (line->count > 2)
        member->weight = reader_int(reader, line->items[2], "the weight");
    if (slot >= parser->slots_used)
        parser->slots_used = slot + 1;
}

static void read_key(struct group_parser *parser, const struct line *line)
{
    const char *key = line->items[0].text;
    int64_t number;
    if (text_equal_nocase(key, "Vnum") && line->count > 1 && !parser->has_vnum) {
        parser->group.vnum = reader_uint(parser->reader, line->items[1], "the group's vnum");
        parser->has_vnum = true;
    } else if (text_equal_nocase(key, "Leader") && parser->kind == GROUPS_OF_MOBS) {
        read_member(parser, line, LEADER);
    } else if (*scan_integer(key, &number) == '\0' && number > 0 && number < MEMBER_SLOTS) {
        read_member(parser, line, (size_t)number);
    }
}

static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    if (a->vnum != b->vnum)
        return a->vnum < b->vnum ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void drop_repeats(struct reader *reader, struct groups *groups)
{
    LIST_SORT(groups, compare_groups);
    size_t kept = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const struct group *group = &groups->items[i];
        if (kept > 0 && groups->items[kept - 1].vnum == group->vnum)
            reader_note(reader, &CODE_KEY_REPEATED, group->line,
                        "group %" PRIu32 " is given twice, and the server uses the one on line "
                        "%" PRIu32 "; delete or renumber this one",
                        group->vnum, groups->items[kept - 1].line);
        else
            groups->items[kept++] = *group;
    }
    groups->count = kept;
}

static void read_groups(struct reader *reader, void *out)
{
    struct group_parser *parser = out;
    const struct line *line = &reader->line;
    bool stray_text = false;
    parser->reader = reader;
    while (reader_next_line(reader)) {
        if (line->count == 0)
            continue;
        if (text_equal_nocase(line->items[0].text, "Group"))
            open_group(parser, line);
        else if (!parser->open)
            stray_text = true;
        else if (line->items[0].text[0] == '}')
            close_group(parser);
        else
            read_key(parser, line);
    }
    if (parser->open && reader->cut)
        reader_fail(reader, &CODE_FILE_TRUNCATED, parser->group.line,
                    "the file ends inside this group; restore it, or add the }");
    else if (parser->open)
        close_group(parser);
    if (stray_text && parser->groups->count == 0)
        reader_fail(reader, &CODE_FILE_GARBLED, 1, "the file has text but no group; restore it");
    drop_repeats(reader, parser->groups);
}

bool groups_read(const struct parse *parse, struct bytes bytes, enum group_file kind,
                 struct groups *out)
{
    *out = (struct groups){0};
    struct group_parser parser = {.kind = kind, .groups = out};
    return reader_run(parse, bytes, (struct syntax){PROGRAM_SERVER, COMMENT_HASH}, read_groups,
                      &parser);
}

static void write_member(const struct group *group, size_t index, enum group_file kind,
                         struct buffer *out)
{
    const struct group_member *member = &group->items[index];
    if (kind == GROUPS_OF_GROUPS) {
        buffer_printf(out, "\t%zu\t%" PRIu32 "\t%" PRId32 "\n", index + 1, member->vnum,
                      member->weight);
        return;
    }
    if (index == LEADER)
        buffer_add_text(out, "\tLeader\t");
    else
        buffer_printf(out, "\t%zu\t", index);
    buffer_add_token(out, member->name);
    buffer_printf(out, "\t%" PRIu32 "\n", member->vnum);
}

void groups_write(const struct groups *groups, enum group_file kind, struct buffer *out)
{
    for (size_t i = 0; i < groups->count; i++) {
        const struct group *group = &groups->items[i];
        buffer_add_text(out, "Group\t");
        buffer_add_token(out, group->name);
        buffer_printf(out, "\n{\n\tVnum\t%" PRIu32 "\n", group->vnum);
        for (size_t k = 0; k < group->count; k++)
            write_member(group, k, kind, out);
        buffer_add_text(out, "}\n");
    }
}

static int compare_to_vnum(const void *vnum, const void *group)
{
    uint32_t a = *(const uint32_t *)vnum, b = ((const struct group *)group)->vnum;
    return (a > b) - (a < b);
}

const struct group *groups_find(const struct groups *groups, uint32_t vnum)
{
    if (groups->count == 0)
        return NULL;
    return bsearch(&vnum, groups->items, groups->count, sizeof *groups->items, compare_to_vnum);
}
