#include "legacy_importers/formats/rows.h"

#include "legacy_importers/formats/numbers.h"

#include <ashenfall.h>

/* How many columns, from the first, are as `shape` wants them. */
static size_t columns_in_shape(const struct line *line, const char *shape)
{
    size_t i = 0;
    while (
        shape[i] && i < line->count &&
        (shape[i] == 'n' ? starts_with_number(line->items[i].text) : *line->items[i].text != '\0'))
        i++;
    return i;
}

static const char *fault_of(struct reader *reader, const struct line *line, size_t good)
{
    if (good == line->count)
        return arena_printf(&reader->scratch, "it stops after column %zu", good);
    return arena_printf(&reader->scratch, "column %zu is \"%s\"", good + 1,
                        reader_show(reader, line->items[good].text));
}

void rows_read(struct reader *reader, const struct row_kind *kind, void *out)
{
    size_t columns = strlen(kind->shape), rows = 0;
    uint32_t first_bad_line = 0;
    while (reader_next_line(reader)) {
        const struct line *line = &reader->line;
        size_t good = columns_in_shape(line, kind->shape);
        if (line->count == 0) {
            if (reader->syntax.program == PROGRAM_CLIENT)
                reader_note(reader, &CODE_TEXT_NOT_STOCK, line->number,
                            "the stock client takes this comment for a row; delete it");
        } else if (good == columns) {
            if (reader_has_room(reader, rows++, AF_MAX_RECORDS, "rows"))
                kind->add(reader, line->items, out);
            reader_note_surplus(reader, line->items + columns, line->count - columns, "the row");
        } else if (reader->cut && line->count < columns && rows > 0) {
            reader_fail(reader, &CODE_FILE_TRUNCATED, line->number,
                        "the file ends in the middle of a row; restore it, or complete \"%s\"",
                        kind->columns);
        } else {
            first_bad_line = first_bad_line ? first_bad_line : line->number;
            reader_note(
                reader, &CODE_ROW_IGNORED, line->number,
                "this line is not cooked, because %s; write \"%s\" with spaces or tabs between",
                fault_of(reader, line, good), kind->columns);
        }
    }
    if (rows == 0 && first_bad_line > 0)
        reader_fail(reader, &CODE_FILE_GARBLED, first_bad_line,
                    "no line is \"%s\" with spaces or tabs between; restore or correct the file",
                    kind->columns);
    else if (rows == 0)
        reader_note(reader, &CODE_FILE_EMPTY, 0, "the file has no rows, so it places no map");
}
