#include "legacy_importers/formats/server_index.h"

#include "legacy_importers/formats/rows.h"

#include <ashenfall.h>
#include <inttypes.h>

static void add_row(struct reader *reader, const struct token *tokens, void *out)
{
    struct server_index *index = out;
    struct index_row *row = LIST_PUSH(reader->parse->arena, index);
    row->id = reader_int(reader, tokens[0], "the map ID");
    row->folder = reader_keep(reader, tokens[1].text);
    row->line = tokens[0].line;
}

static void read_index(struct reader *reader, void *out)
{
    static const struct row_kind kind = {"id folder", "nt", add_row};
    rows_read(reader, &kind, out);
    if (reader->cut)
        reader_note(reader, &CODE_TEXT_NOT_STOCK, reader->line_number,
                    "the last line has no line end, which crashes the stock server; add one");
}

bool server_index_read(const struct parse *parse, struct bytes bytes, struct server_index *out)
{
    *out = (struct server_index){0};
    return reader_run(parse, bytes, (struct syntax){PROGRAM_SERVER, COMMENT_HASH}, read_index, out);
}

void server_index_write(const struct server_index *index, struct buffer *out)
{
    for (size_t i = 0; i < index->count; i++) {
        buffer_printf(out, "%" PRId32 " ", index->items[i].id);
        buffer_add_token(out, index->items[i].folder);
        buffer_add_text(out, "\n");
    }
}

int server_index_compare_placements(const void *left, const void *right)
{
    const af_placement *a = left, *b = right;
    if (a->index_order != b->index_order)
        return a->index_order < b->index_order ? -1 : 1;
    return (a->server_id > b->server_id) - (a->server_id < b->server_id);
}
