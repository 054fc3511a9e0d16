#include "legacy_importers/formats/keyed.h"

#include "base/text.h"
#include "legacy_importers/formats/numbers.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_TOKENS = 32 * 1024 * 1024,
    SPARE_ENTRIES = 1024, /* headers, counts and stray lines, beside the blocks */
    LEAST_NUMBER_DIGITS = 3,
    MOST_NUMBER_DIGITS = 9,
};

/* ---- Entries ---- */

struct tokens {
    LIST_OF(struct token);
};

static bool starts_with_word(const struct line *line, const char *word)
{
    return line->count > 0 && text_equal_nocase(line->items[0].text, word);
}

/* The next line that the stock program would make tokens of. */
static bool next_tokens(struct reader *reader, bool in_block)
{
    while (reader_next_line(reader)) {
        const struct line *line = &reader->line;
        bool hash = !in_block && line->count > 0 && line->items[0].text[0] == '#';
        if (line->comment && in_block && !starts_with_word(line, "End"))
            reader_note(reader, &CODE_TEXT_NOT_STOCK, line->number,
                        "the stock client takes a comment in a block for values; move it out");
        else if (line->comment || hash)
            reader_note(reader, &CODE_TEXT_IGNORED, line->number, "this comment is not cooked");
        if (hash || line->count == 0)
            continue;
        if (!line->open_quote || reader->syntax.program != PROGRAM_CLIENT)
            return true;
        if (reader->cut)
            reader_fail(reader, &CODE_FILE_TRUNCATED, line->number,
                        "the file ends inside quotes; restore it");
        reader_note(reader, &CODE_ROW_IGNORED, line->number,
                    "a quote is never closed, so the client skips this line; close it");
    }
    return false;
}

static void add_tokens(struct reader *reader, struct tokens *to, size_t first, size_t *total)
{
    for (size_t i = first; i < reader->line.count; i++)
        if (reader_has_room(reader, (*total)++, MOST_TOKENS, "words"))
            *LIST_PUSH(&reader->scratch, to) = reader->line.items[i];
}

/* False if the file ends first. */
static bool read_block(struct reader *reader, const char *key, struct tokens *values, size_t *total)
{
    bool swallowing = false;
    while (next_tokens(reader, true)) {
        if (starts_with_word(&reader->line, "End"))
            return true;
        if (starts_with_word(&reader->line, "Start")) {
            reader_note(reader, &CODE_BLOCK_NOT_LOADED, reader->line.number,
                        "%s has no End line, so the client never loads the block that starts "
                        "here; add the line",
                        reader_show(reader, key));
            swallowing = true;
        }
        if (!swallowing)
            add_tokens(reader, values, 0, total);
    }
    return false;
}

struct keyed_entries keyed_read(struct reader *reader, size_t most_entries)
{
    struct keyed_entries entries = {0};
    struct tokens values = {0};
    size_t total = 0;
    while (next_tokens(reader, false) &&
           reader_has_room(reader, entries.count, most_entries, "keys and blocks")) {
        const struct line *line = &reader->line;
        bool block = reader->syntax.program == PROGRAM_CLIENT && line->count > 1 &&
                     starts_with_word(line, "Start");
        struct keyed_entry entry = {.key = line->items[block].text, .line = line->number};
        values.count = 0;
        if (block) {
            reader_note_surplus(reader, line->items + 2, line->count - 2, "the block's name");
            entry.unclosed = !read_block(reader, entry.key, &values, &total);
        } else {
            add_tokens(reader, &values, 1, &total);
        }
        entry.count = (uint32_t)values.count;
        entry.values = arena_alloc_raw(&reader->scratch, values.count * sizeof *entry.values);
        if (values.count > 0)
            memcpy(entry.values, values.items, values.count * sizeof *entry.values);
        *LIST_PUSH(&reader->scratch, &entries) = entry;
    }
    return entries;
}

static void note_repeat(struct reader *reader, const struct keyed_entry *loser,
                        const struct keyed_entry *winner)
{
    bool same = loser->count == winner->count;
    for (uint32_t i = 0; same && i < loser->count; i++)
        same = text_equal(loser->values[i].text, winner->values[i].text);
    reader_note(reader, same ? &CODE_TEXT_IGNORED : &CODE_KEY_REPEATED, loser->line,
                "%s is given twice, and the %s uses the one on line %" PRIu32 "; delete this one",
                reader_show(reader, loser->key), reader_program(reader), winner->line);
}

const struct keyed_entry *keyed_take(struct reader *reader, struct keyed_entries *entries,
                                     const char *key, uint32_t value_count)
{
    bool last_wins = reader->syntax.program == PROGRAM_SERVER;
    const struct keyed_entry *winner = NULL;
    for (size_t i = 0; i < entries->count; i++) {
        struct keyed_entry *entry = &entries->items[last_wins ? entries->count - 1 - i : i];
        if (!text_equal_nocase(entry->key, key))
            continue;
        entry->used = true;
        if (winner)
            note_repeat(reader, entry, winner);
        else
            winner = entry;
    }
    if (winner && winner->count > value_count)
        reader_note_surplus(reader, winner->values + value_count, winner->count - value_count, key);
    return winner;
}

void keyed_fail_without(struct reader *reader, const char *key)
{
    if (reader->line_number == 0)
        reader_fail(reader, &CODE_FILE_TRUNCATED, 0, "the file is empty; restore it");
    reader_fail(reader, &CODE_FILE_TRUNCATED, reader->line_number,
                "the file ends without %s, which the %s needs; it is cut short or is another kind "
                "of file, so restore it or add the key",
                key, reader_program(reader));
}

/* ---- Numbered blocks ---- */

/* The client looks for exactly what "%03d" prints, so Object1 and Object0001 have no number. */
static bool number_of(const char *digits, uint32_t *out)
{
    int64_t number;
    size_t length = (size_t)(scan_integer(digits, &number) - digits);
    *out = (uint32_t)number;
    return ascii_is_digit(digits[0]) && digits[length] == '\0' && length <= MOST_NUMBER_DIGITS &&
           (length == LEAST_NUMBER_DIGITS || (length > LEAST_NUMBER_DIGITS && digits[0] != '0'));
}

static int compare_blocks(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (a->entry->line > b->entry->line) - (a->entry->line < b->entry->line);
}

static struct blocks find_blocks(struct reader *reader, const struct keyed_entries *entries,
                                 const struct block_kind *kind)
{
    struct blocks blocks = {0};
    bool sorted = true;
    for (size_t i = 0; i < entries->count; i++) {
        const struct keyed_entry *entry = &entries->items[i];
        struct block block = {entry};
        if (entry->used)
            continue;
        if (!text_starts_with_nocase(entry->key, kind->prefix) || entry->count == 0) {
            reader_note(reader, &CODE_TEXT_IGNORED, entry->line,
                        "\"%s\" means nothing to the client here, and is not cooked",
                        reader_show(reader, entry->key));
        } else if (!number_of(entry->key + strlen(kind->prefix), &block.number) ||
                   block.number < kind->first_number) {
            reader_note(reader, &CODE_BLOCK_NOT_LOADED, entry->line,
                        "the client never loads %s; blocks are named from %s%03" PRIu32 " on",
                        reader_show(reader, entry->key), kind->prefix, kind->first_number);
        } else {
            sorted &= blocks.count == 0 || blocks.items[blocks.count - 1].number <= block.number;
            *LIST_PUSH(&reader->scratch, &blocks) = block;
        }
    }
    if (!sorted)
        LIST_SORT(&blocks, compare_blocks);
    return blocks;
}

/* A file that stops at "ObjectCount 3" and has 33 blocks has lost its last digit. */
static void check_count_is_whole(struct reader *reader, const struct keyed_entry *count,
                                 size_t blocks)
{
    char whole[24];
    snprintf(whole, sizeof whole, "%zu", blocks);
    const char *written = count->values[0].text;
    if (reader_cut_at(reader, count->line) && text_starts_with(whole, written) &&
        !text_equal(whole, written))
        reader_fail(reader, &CODE_FILE_TRUNCATED, count->line,
                    "the file ends in the middle of its count, which should be %s; restore it",
                    whole);
}

static void check_block_is_whole(struct reader *reader, const struct keyed_entry *entry,
                                 const struct block_kind *kind)
{
    if (entry->count < kind->least_values)
        reader_fail(reader, entry->unclosed ? &CODE_FILE_TRUNCATED : &CODE_FILE_GARBLED,
                    entry->line,
                    "%s has %" PRIu32 " of the %" PRIu32 " values it needs; complete or delete it",
                    reader_show(reader, entry->key), entry->count, kind->least_values);
}

/* Keeps the first block of each number that the count covers. */
static void keep_loaded(struct reader *reader, struct blocks *blocks, const struct block_kind *kind,
                        uint32_t count_line)
{
    size_t kept = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        struct block block = blocks->items[i];
        if (block.number - kind->first_number >= (uint32_t)blocks->declared) {
            reader_note(reader, &CODE_BLOCK_NOT_LOADED, block.entry->line,
                        "the client never loads %s, because %s on line %" PRIu32 " is %" PRId32
                        "; raise the count or delete the block",
                        block.entry->key, kind->count_key, count_line, blocks->declared);
        } else if (kept > 0 && blocks->items[kept - 1].number == block.number) {
            note_repeat(reader, block.entry, blocks->items[kept - 1].entry);
        } else {
            check_block_is_whole(reader, block.entry, kind);
            blocks->items[kept++] = block;
        }
    }
    blocks->count = kept;
    if (kept < (size_t)blocks->declared)
        reader_note(reader, &CODE_BLOCK_MISSING, count_line,
                    "%s is %" PRId32 ", but only %zu of those blocks are there", kind->count_key,
                    blocks->declared, kept);
}

static int32_t read_count(struct reader *reader, const struct keyed_entry *count,
                          const struct block_kind *kind)
{
    int32_t declared = reader_int(reader, count->values[0], kind->count_key);
    if (declared < 0 || !starts_with_number(count->values[0].text))
        reader_fail(reader, &CODE_FILE_GARBLED, count->line,
                    "%s \"%s\" is not a count; write the number of blocks", kind->count_key,
                    reader_show(reader, count->values[0].text));
    else if ((uint32_t)declared > kind->most_blocks)
        reader_fail(reader, &CODE_LIMIT_EXCEEDED, count->line,
                    "%s is %" PRId32 ", and the limit is %" PRIu32, kind->count_key, declared,
                    kind->most_blocks);
    return declared;
}

struct blocks keyed_read_blocks(struct reader *reader, const struct block_kind *kind)
{
    struct keyed_entries entries = keyed_read(reader, (size_t)kind->most_blocks + SPARE_ENTRIES);
    const struct keyed_entry *header = keyed_take(reader, &entries, kind->header, 0);
    const struct keyed_entry *count = keyed_take(reader, &entries, kind->count_key, 1);
    struct keyed_entry last =
        entries.count > 0 ? entries.items[entries.count - 1] : (struct keyed_entry){0};
    bool counted = count && count->count > 0;
    if (last.unclosed && (!counted || last.count == 0))
        reader_fail(reader, &CODE_FILE_TRUNCATED, last.line,
                    "the file ends inside %s; restore it, or add the End line",
                    reader_show(reader, last.key));
    if (!counted) {
        keyed_fail_without(reader, kind->count_key);
        return (struct blocks){0};
    }
    if (!header)
        reader_note(reader, &CODE_TEXT_NOT_STOCK, 1,
                    "the stock client refuses this file without the line %s; add it", kind->header);
    struct blocks blocks = find_blocks(reader, &entries, kind);
    blocks.declared = read_count(reader, count, kind);
    check_count_is_whole(reader, count, blocks.count);
    keep_loaded(reader, &blocks, kind, count->line);
    return reader->failed ? (struct blocks){0} : blocks;
}
