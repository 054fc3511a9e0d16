#include "legacy_importers/formats/rows.h"

#include "legacy_importers/formats/numbers.h"

#include <ashenfall.h>

static bool has_shape(const struct line *line, const char *shape)
{
    for (size_t i = 0; shape[i]; i++) {
        if (i == line->count)
            return false;
        const char *text = line->items[i].text;
        if (shape[i] == 'n' ? !starts_with_number(text) : *text == '\0')
            return false;
    }
    return true;
}

void rows_read(struct reader *reader, const struct row_kind *kind, void *out)
{
    size_t columns = strlen(kind->shape), rows = 0;
    uint32_t first_bad_line = 0;
    while (reader_next_line(reader)) {
        const struct line *line = &reader->line;
        if (line->count == 0) {
            if (reader->syntax.program == PROGRAM_CLIENT)
                reader_note(reader, &CODE_TEXT_NOT_STOCK, line->number,
                            "the stock client takes this comment for a row; delete it");
        } else if (has_shape(line, kind->shape)) {
            if (reader_has_room(reader, rows++, AF_MAX_RECORDS, "rows"))
                kind->add(reader, line->items, out);
            reader_note_surplus(reader, line->items + columns, line->count - columns, "the row");
        } else if (reader->cut && line->count < columns && rows > 0) {
            reader_fail(reader, &CODE_FILE_TRUNCATED, line->number,
                        "the file ends in the middle of a row; restore it, or complete \"%s\"",
                        kind->columns);
        } else {
            first_bad_line = first_bad_line ? first_bad_line : line->number;
            reader_note(reader, &CODE_ROW_IGNORED, line->number,
                        "the line that starts \"%s\" is not \"%s\" with spaces or tabs between, "
                        "and is not cooked",
                        reader_show(reader, line->items[0].text), kind->columns);
        }
    }
    if (rows == 0 && first_bad_line > 0)
        reader_fail(reader, &CODE_FILE_GARBLED, first_bad_line,
                    "no line is \"%s\" with spaces or tabs between; restore or correct the file",
                    kind->columns);
}
