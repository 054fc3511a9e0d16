/* What the atlas and the server's index share: one record a line. For the parsers only. */
#pragma once

#include "legacy_importers/formats/reader.h"

struct row_kind {
    const char *columns; /* for messages */
    /* One letter a column: `n` for a number, `t` for any text. */
    const char *shape;
    void (*add)(struct reader *reader, const struct token *row, void *out);
};

/* Calls `add` for each whole row. Other lines are reported, and fail the file if it ends in the
 * middle of one or has nothing else. */
void rows_read(struct reader *reader, const struct row_kind *kind, void *out);
