#include "rules/fuzz/damage.h"

enum {
    /* One case in (1 + size / this) may read or copy the whole file, so a case costs about as much
     * in a large file as in a small one. */
    AFFORDABLE_BYTES = 16384,
    /* Of those cases, in a file that is quick to decode, one in this many builds the ground. */
    GROUND_ODDS = 32,
    MOST_GROUND_BYTES = 128 * 1024,
    HEADER_BYTES = 80, /* a little more than any header */
    MOST_ADDED_BYTES = 300,
    MOST_BURST_BYTES = 4, /* CRC-32 is sure to notice damage within 32 bits */
    BITS_A_BYTE = 8,
};

bool specimen_load(struct specimen *specimen, const char *path, struct error *error)
{
    *specimen = (struct specimen){0};
    if (!guard_load(&specimen->home, path, error))
        return false;
    specimen->size = specimen->size_to_check = specimen->home.capacity;
    specimen->data = guard_last(&specimen->home, specimen->size);
    specimen->copy = bytes_of(specimen->data, specimen->size);
    specimen->kind = af_identify(specimen->data, specimen->size);
    if (guard_create(&specimen->spare, specimen->size + MOST_ADDED_BYTES, error))
        return true;
    specimen_free(specimen);
    return false;
}

void specimen_free(struct specimen *specimen)
{
    guard_free(&specimen->home);
    guard_free(&specimen->spare);
    arena_free(&specimen->arena);
}

uint32_t specimen_draw(struct specimen *specimen, size_t bound)
{
    return random_below(&specimen->random, (uint32_t)bound);
}

void specimen_put(struct specimen *specimen, size_t offset, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *LIST_PUSH(&specimen->arena, &specimen->undo) =
            (struct undo){offset + i, specimen->data[offset + i]};
    memmove(specimen->data + offset, bytes, size);
}

void specimen_put_word(struct specimen *specimen, size_t offset, uint32_t value)
{
    uint8_t bytes[sizeof value];
    store_le32(bytes, value);
    specimen_put(specimen, offset, bytes, sizeof bytes);
}

void specimen_set_byte(struct specimen *specimen, size_t offset, uint8_t value)
{
    specimen_put(specimen, offset, &value, sizeof value);
    specimen->reach.changed = bytes_of(specimen->data + offset, sizeof value);
}

void specimen_set_word(struct specimen *specimen, size_t offset, uint32_t value)
{
    specimen_put_word(specimen, offset, value);
    specimen->reach.changed = bytes_of(specimen->data + offset, sizeof value);
}

void specimen_spoil_word(struct specimen *specimen, size_t offset, size_t limit)
{
    const uint32_t not_a_number = 0x7FC00000, infinity = 0x7F800000, sign = 0x80000000;
    uint32_t old = load_le32(specimen->data + offset), edge = (uint32_t)limit;
    uint32_t bit = UINT32_C(1) << specimen_draw(specimen, sizeof old * BITS_A_BYTE);
    uint32_t within = specimen_draw(specimen, limit);
    uint32_t any = (uint32_t)random_next(&specimen->random);
    const uint32_t values[] = {
        0,    1,        old + 1,    old - 1,    old + 16,     old - 16, old * 2,
        edge, edge + 1, edge - 1,   within,     old ^ bit,    bit,      any,
        sign, sign - 1, UINT32_MAX, UINT16_MAX, not_a_number, infinity,
    };
    uint32_t value = values[specimen_draw(specimen, COUNT_OF(values))];
    specimen_set_word(specimen, offset, value == old ? ~old : value);
}

/* ---- Plain damage ---- */

static size_t pick_offset(struct specimen *specimen)
{
    if (specimen_draw(specimen, 2))
        return specimen_draw(specimen, specimen->size);
    /* Places near the start of an index are as likely in a large one as in a small one. */
    if (specimen->kind == AF_FILE_PACK_INDEX)
        return specimen_draw(specimen, (size_t)16 << specimen_draw(specimen, 6)) % specimen->size;
    return container_pick_offset(specimen);
}

static bool flip_bit(struct specimen *specimen)
{
    size_t offset = pick_offset(specimen);
    unsigned bit = 1U << specimen_draw(specimen, BITS_A_BYTE);
    specimen_set_byte(specimen, offset, (uint8_t)(specimen->data[offset] ^ bit));
    return true;
}

static bool overwrite_bytes(struct specimen *specimen)
{
    size_t start = pick_offset(specimen);
    size_t end = start + 1 + specimen_draw(specimen, MOST_BURST_BYTES);
    end = end < specimen->size ? end : specimen->size;
    for (size_t offset = start; offset < end; offset++) {
        uint32_t change = 1 + specimen_draw(specimen, UINT8_MAX);
        specimen_set_byte(specimen, offset, (uint8_t)(specimen->data[offset] ^ change));
    }
    specimen->reach.changed = bytes_of(specimen->data + start, end - start);
    return true;
}

/* Makes the case a copy in which `added` random bytes replace `removed` at `offset`. */
static void splice(struct specimen *specimen, size_t offset, size_t removed, size_t added)
{
    size_t size = specimen->size - removed + added;
    uint8_t *copy = guard_last(&specimen->spare, size);
    bool zeros = specimen_draw(specimen, 2);
    memcpy(copy, specimen->data, offset);
    for (size_t i = 0; i < added; i++)
        copy[offset + i] = zeros ? 0 : (uint8_t)random_next(&specimen->random);
    memcpy(copy + offset + added, specimen->data + offset + removed, size - offset - added);
    specimen->copy = bytes_of(copy, size);
}

static bool cut_end(struct specimen *specimen)
{
    size_t length = pick_offset(specimen);
    if (specimen_draw(specimen, 4) == 0)
        length %= HEADER_BYTES;
    else if (!specimen->reach.whole_file)
        length %= AFFORDABLE_BYTES;
    else if (specimen_draw(specimen, 4) == 0)
        length = specimen->size - 1;
    splice(specimen, length, specimen->size - length, 0);
    return true;
}

static bool cut_middle(struct specimen *specimen)
{
    if (!specimen->reach.whole_file)
        return false;
    size_t offset = pick_offset(specimen);
    splice(specimen, offset, 1 + specimen_draw(specimen, specimen->size - offset), 0);
    return true;
}

static bool add_bytes(struct specimen *specimen)
{
    if (!specimen->reach.whole_file)
        return false;
    size_t offset = specimen_draw(specimen, 2) ? specimen->size : pick_offset(specimen);
    splice(specimen, offset, 0, 1 + specimen_draw(specimen, MOST_ADDED_BYTES));
    return true;
}

static const struct damage plain_damage[] = {
    {"a flipped bit", true, 5, flip_bit},  {"overwritten bytes", true, 3, overwrite_bytes},
    {"the end cut off", true, 3, cut_end}, {"a part cut out", true, 1, cut_middle},
    {"added bytes", true, 3, add_bytes},   {0},
};

/* ---- The draw ---- */

static const struct damage *draw_damage(struct specimen *specimen, const struct damage *kinds)
{
    unsigned total = 0;
    for (const struct damage *kind = kinds; kind->name; kind++)
        total += kind->weight;
    uint32_t ticket = specimen_draw(specimen, total);
    while (ticket >= kinds->weight)
        ticket -= kinds++->weight;
    return kinds;
}

static void restore(struct specimen *specimen)
{
    while (specimen->undo.count) {
        struct undo undo = specimen->undo.items[--specimen->undo.count];
        specimen->data[undo.offset] = undo.byte;
    }
    specimen->copy = bytes_of(specimen->data, specimen->size);
}

const struct damage *specimen_damage(struct specimen *specimen, uint64_t seed, uint64_t number)
{
    restore(specimen);
    specimen->random.state = seed;
    specimen->random.state = random_next(&specimen->random) ^ (uint64_t)specimen->size << 32;
    specimen->random.state = random_next(&specimen->random) + number;
    specimen->random.state = random_next(&specimen->random);

    /* However large the file, each kind of plain damage meets the full check once. */
    if (number < COUNT_OF(plain_damage)) {
        specimen->reach = (struct reach){.whole_file = true};
        plain_damage[number - 1].apply(specimen);
        return &plain_damage[number - 1];
    }
    bool whole_file = specimen_draw(specimen, 1 + specimen->size_to_check / AFFORDABLE_BYTES) == 0;
    bool ground = whole_file && specimen->size <= MOST_GROUND_BYTES &&
                  specimen_draw(specimen, GROUND_ODDS) == 0;
    specimen->reach = (struct reach){.whole_file = whole_file, .ground = ground};

    const struct damage *kinds = plain_damage, *damage;
    if (number % 3)
        kinds = specimen->kind == AF_FILE_PACK_INDEX ? pack_damage : container_damage;
    do
        damage = draw_damage(specimen, kinds);
    while (!damage->apply(specimen));
    return damage;
}
