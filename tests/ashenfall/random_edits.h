#pragma once

#include <ashenfall.h>

/* Makes `count` edits of every kind to a map's document, some of them grouped, with an undo here
 * and there. The same seed makes the same edits. Returns how many of them the document accepted. */
uint32_t make_random_edits(af_document *document, uint32_t seed, uint32_t count);

/* Whether the document would be saved as exactly these bytes. */
bool writes_as(af_document *document, af_bytes file);
