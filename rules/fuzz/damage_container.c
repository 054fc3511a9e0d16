/* Damage to a map or world that no CRC gives away. The layout is read here, not through the
 * library, so that cook can make a case again without running the code that failed on it. */
#include "ashenfall/core/layout.h"
#include "rules/fuzz/damage.h"

enum {
    WORD = sizeof(uint32_t),
    MOST_LOST_BYTES = 256,
    STREAM_HEAD_BYTES = 48, /* lengths and code tables, where damage does the most */
};

struct section {
    size_t entry; /* where its row of the section table is */
    disk_section disk;
};

static uint32_t word_at(const struct specimen *specimen, size_t offset)
{
    return load_le32(specimen->data + offset);
}

static uint32_t section_count(const struct specimen *specimen)
{
    return word_at(specimen, offsetof(disk_header, section_count));
}

static struct section section_in_row(const struct specimen *specimen, size_t entry)
{
    struct section section = {entry};
    memcpy(&section.disk, specimen->data + entry, sizeof section.disk);
    return section;
}

static struct section section_at(const struct specimen *specimen, size_t index)
{
    return section_in_row(specimen, sizeof(disk_header) + index * sizeof(disk_section));
}

static struct section any_section(struct specimen *specimen)
{
    return section_at(specimen, specimen_draw(specimen, section_count(specimen)));
}

static bool find_section(const struct specimen *specimen, const char *tag, struct section *out)
{
    for (uint32_t i = 0; i < section_count(specimen); i++) {
        *out = section_at(specimen, i);
        if (memcmp(out->disk.tag, tag, TAG_BYTES) == 0)
            return true;
    }
    return false;
}

size_t container_pick_offset(struct specimen *specimen)
{
    uint32_t count = section_count(specimen), index = specimen_draw(specimen, count + 1);
    /* From its start up to the next one's, and so with the padding. */
    size_t start = index ? (size_t)section_at(specimen, index - 1).disk.offset : 0;
    size_t end = index < count ? (size_t)section_at(specimen, index).disk.offset : specimen->size;
    return (start + specimen_draw(specimen, end - start)) % specimen->size;
}

/* ---- Repairs, each of which does what it can ---- */

static bool repair_header(struct specimen *specimen)
{
    uint64_t table_size = (uint64_t)section_count(specimen) * sizeof(disk_section);
    if (table_size <= specimen->size - sizeof(disk_header)) {
        uint32_t crc = af_crc32(0, specimen->data, offsetof(disk_header, crc));
        crc = af_crc32(crc, specimen->data + sizeof(disk_header), (size_t)table_size);
        specimen_put_word(specimen, offsetof(disk_header, crc), crc);
    }
    return true;
}

static bool repair_section(struct specimen *specimen, struct section section)
{
    disk_section now = section_in_row(specimen, section.entry).disk;
    if (now.offset <= specimen->size && now.table_size <= specimen->size - now.offset)
        specimen_put_word(specimen, section.entry + offsetof(disk_section, crc),
                          af_crc32(0, specimen->data + now.offset, now.table_size));
    return repair_header(specimen);
}

/* ---- The header and the section table ---- */

static bool spoil_header(struct specimen *specimen)
{
    static const size_t fields[] = {
        offsetof(disk_header, major), offsetof(disk_header, section_count),
        offsetof(disk_header, section_count), offsetof(disk_header, file_size),
        offsetof(disk_header, reserved)};
    specimen_spoil_word(specimen, fields[specimen_draw(specimen, COUNT_OF(fields))],
                        AF_MAX_SECTIONS);
    return repair_header(specimen);
}

static bool spoil_section_row(struct specimen *specimen)
{
    struct section section = any_section(specimen);
    size_t field = WORD * specimen_draw(specimen, sizeof(disk_section) / WORD);
    specimen_spoil_word(specimen, section.entry + field, specimen->size);
    if (field == offsetof(disk_section, size) && !(section.disk.flags & AF_SECTION_BLOBS))
        specimen_put_word(specimen, section.entry + offsetof(disk_section, table_size),
                          word_at(specimen, section.entry + field));
    return repair_section(specimen, section);
}

static bool overlap_sections(struct specimen *specimen)
{
    struct section section = any_section(specimen), other = any_section(specimen);
    if (section.entry == other.entry)
        return false;
    size_t from = offsetof(disk_section, offset);
    size_t size = specimen_draw(specimen, 2) ? sizeof section.disk - from : sizeof(uint64_t);
    specimen_put(specimen, section.entry + from, specimen->data + other.entry + from, size);
    return repair_section(specimen, section);
}

/* The reader then takes one section's bytes for another's records, or misses a section. */
static bool swap_tags(struct specimen *specimen)
{
    struct section section = any_section(specimen), other = any_section(specimen);
    specimen_put(specimen, other.entry, section.disk.tag, TAG_BYTES);
    specimen_put(specimen, section.entry, section.entry == other.entry ? "lost" : other.disk.tag,
                 TAG_BYTES);
    specimen_put_word(specimen, section.entry + offsetof(disk_section, flags),
                      section.disk.flags & ~(uint32_t)AF_SECTION_REQUIRED);
    return repair_header(specimen);
}

/* A table of records is then said to hold blobs, or the other way round. */
static bool flip_blob_flag(struct specimen *specimen)
{
    struct section section = any_section(specimen);
    if (!specimen->reach.whole_file)
        return false;
    specimen_put_word(specimen, section.entry + offsetof(disk_section, flags),
                      section.disk.flags ^ AF_SECTION_BLOBS);
    specimen_put_word(specimen, section.entry + offsetof(disk_section, table_size),
                      (uint32_t)section.disk.size);
    if (section.disk.size >= 2 * WORD)
        specimen_spoil_word(specimen, (size_t)section.disk.offset + WORD, specimen->size);
    return repair_section(specimen, section);
}

/* What is lost becomes padding. */
static bool shorten_section(struct specimen *specimen)
{
    static const uint8_t zeros[MOST_LOST_BYTES];
    static const uint32_t losses[] = {1,
                                      WORD,
                                      sizeof(disk_setting),
                                      sizeof(disk_spawn_set),
                                      sizeof(af_ambience),
                                      sizeof(disk_spawn_extension),
                                      sizeof(disk_spawn),
                                      sizeof(af_object_record),
                                      sizeof(disk_chunk),
                                      sizeof(disk_meta),
                                      MOST_LOST_BYTES};
    struct section section = any_section(specimen);
    uint32_t size = section.disk.table_size;
    uint32_t lost = losses[specimen_draw(specimen, COUNT_OF(losses))];
    if (section.disk.flags & AF_SECTION_BLOBS || size == 0)
        return false;
    lost = lost < size ? lost : size;
    size -= lost;
    specimen_put(specimen, (size_t)section.disk.offset + size, zeros, lost);
    specimen_put_word(specimen, section.entry + offsetof(disk_section, size), size);
    specimen_put_word(specimen, section.entry + offsetof(disk_section, table_size), size);
    return repair_section(specimen, section);
}

/* ---- Tables ---- */

/* Counts, ranges, blob offsets and references, sizes and floats alike. */
static bool spoil_table(struct specimen *specimen)
{
    struct section section = any_section(specimen), other = any_section(specimen);
    uint32_t words = section.disk.table_size / WORD;
    if (words == 0)
        return false;
    size_t limit = other.disk.flags & AF_SECTION_BLOBS
                       ? word_at(specimen, (size_t)other.disk.offset)
                       : (size_t)section.disk.size;
    specimen_spoil_word(specimen,
                        (size_t)section.disk.offset + WORD * specimen_draw(specimen, words), limit);
    return repair_section(specimen, section);
}

#define IN_META(member)                                                                            \
    {                                                                                              \
        "META", 0, 0, offsetof(disk_meta, member)                                                  \
    }
#define IN_RECORDS(tag, skip, type, member)                                                        \
    {                                                                                              \
        tag, skip, sizeof(type), offsetof(type, member)                                            \
    }

static const struct string_field {
    const char *tag;
    size_t skip, record_size, offset;
} string_fields[] = {
    IN_META(name),
    IN_META(parent),
    IN_META(environment),
    IN_META(map_type),
    IN_META(texture_set),
    IN_META(client.folder),
    IN_META(server.folder),
    IN_RECORDS("META", sizeof(disk_meta), disk_setting, key),
    IN_RECORDS("META", sizeof(disk_meta), disk_setting, value),
    IN_RECORDS("LAYR", 0, disk_texture, path),
    IN_RECORDS("CHNK", 0, disk_chunk, area_name),
    IN_RECORDS("SETS", 0, disk_spawn_set, name),
    IN_RECORDS("SETS", 0, disk_spawn_set, path),
    IN_RECORDS("PLCE", 0, disk_placement, map),
    IN_RECORDS("PLCE", 0, disk_placement, server_folder),
    IN_RECORDS("PLCE", 0, disk_placement, atlas_path),
};

static bool spoil_string_index(struct specimen *specimen)
{
    const struct string_field *field =
        &string_fields[specimen_draw(specimen, COUNT_OF(string_fields))];
    struct section section, pool;
    if (!find_section(specimen, field->tag, &section) || !find_section(specimen, "STRS", &pool))
        return false;
    size_t offset = (size_t)section.disk.offset + field->skip + field->offset;
    if (field->record_size) {
        size_t count = (section.disk.table_size - field->skip) / field->record_size;
        if (count == 0)
            return false;
        offset += field->record_size * specimen_draw(specimen, count);
    }
    specimen_spoil_word(specimen, offset, pool.disk.table_size);
    return repair_section(specimen, section);
}

static bool unterminate_string(struct specimen *specimen)
{
    struct section pool;
    if (!find_section(specimen, "STRS", &pool))
        return false;
    specimen_set_byte(specimen, (size_t)(pool.disk.offset + pool.disk.size) - 1, 'x');
    return repair_section(specimen, pool);
}

static bool make_alias_cycle(struct specimen *specimen)
{
    struct section meta;
    if (!find_section(specimen, "META", &meta))
        return false;
    size_t start = (size_t)meta.disk.offset;
    specimen_set_word(specimen, start + offsetof(disk_meta, parent),
                      word_at(specimen, start + offsetof(disk_meta, name)));
    return repair_section(specimen, meta);
}

/* ---- Blobs ---- */

struct blob {
    struct section section;
    size_t start, size;
    size_t end_field; /* where the table says that it ends */
};

static bool pick_blob(struct specimen *specimen, struct blob *out)
{
    struct section section = any_section(specimen);
    size_t base = (size_t)section.disk.offset;
    if (!(section.disk.flags & AF_SECTION_BLOBS) || word_at(specimen, base) == 0)
        return false;
    size_t field = base + WORD * (1 + (size_t)specimen_draw(specimen, word_at(specimen, base)));
    uint32_t start = word_at(specimen, field);
    *out =
        (struct blob){section, base + start, word_at(specimen, field + WORD) - start, field + WORD};
    return out->size > sizeof(disk_blob);
}

static bool repair_blob(struct specimen *specimen, struct blob blob)
{
    specimen_set_word(specimen, blob.start,
                      af_crc32(0, specimen->data + blob.start + WORD, blob.size - WORD));
    return true;
}

static bool spoil_blob_header(struct specimen *specimen)
{
    struct blob blob;
    if (!pick_blob(specimen, &blob))
        return false;
    /* The layer, the codec, the filter or the row length: small numbers all. */
    size_t field = offsetof(disk_blob, layer) + specimen_draw(specimen, WORD);
    uint32_t value = specimen_draw(specimen, specimen_draw(specimen, 4) ? 12 : UINT8_MAX + 1);
    if (specimen_draw(specimen, 3))
        specimen_set_byte(specimen, blob.start + field, (uint8_t)value);
    else
        specimen_spoil_word(specimen, blob.start + offsetof(disk_blob, size), sizeof(af_tiles));
    return repair_blob(specimen, blob);
}

/* A picture may have any size, so as one a blob gets to its filter with room that it was not made
 * for. */
static bool resize_blob(struct specimen *specimen)
{
    struct blob blob;
    if (!pick_blob(specimen, &blob))
        return false;
    size_t field = blob.start + offsetof(disk_blob, size);
    uint32_t size = word_at(specimen, field);
    size = specimen_draw(specimen, 4) ? size >> specimen_draw(specimen, 12) : size + 1;
    specimen_put_word(specimen, field, size - (size > 0 && specimen_draw(specimen, 2)));
    specimen_set_byte(specimen, blob.start + offsetof(disk_blob, layer), AF_LAYER_MINIMAP);
    return repair_blob(specimen, blob);
}

/* How much of the stream is open to damage: all of it, or half the time only its head. */
static size_t pick_span(struct specimen *specimen, struct blob blob)
{
    size_t span = blob.size - sizeof(disk_blob);
    return span > STREAM_HEAD_BYTES && specimen_draw(specimen, 2) ? STREAM_HEAD_BYTES : span;
}

static bool spoil_stream(struct specimen *specimen)
{
    struct blob blob;
    if (!pick_blob(specimen, &blob))
        return false;
    size_t span = pick_span(specimen, blob);
    for (uint32_t count = 1 + specimen_draw(specimen, 3); count; count--) {
        size_t offset = blob.start + sizeof(disk_blob) + specimen_draw(specimen, span);
        specimen_set_byte(specimen, offset, (uint8_t)random_next(&specimen->random));
    }
    return repair_blob(specimen, blob);
}

/* The rest goes to the next blob, which then fails its CRC. */
static bool cut_stream(struct specimen *specimen)
{
    struct blob blob;
    if (!pick_blob(specimen, &blob))
        return false;
    size_t span = pick_span(specimen, blob);
    blob.size = sizeof(disk_blob) + specimen_draw(specimen, span);
    specimen_put_word(specimen, blob.end_field,
                      (uint32_t)(blob.start + blob.size - blob.section.disk.offset));
    return repair_section(specimen, blob.section) && repair_blob(specimen, blob);
}

const struct damage container_damage[] = {
    {"a field of the header", false, 3, spoil_header},
    {"a section's offset, size or flags", false, 12, spoil_section_row},
    {"overlapping sections", false, 4, overlap_sections},
    {"exchanged or lost sections", false, 4, swap_tags},
    {"a section's kind", false, 4, flip_blob_flag},
    {"a shortened section", false, 6, shorten_section},
    {"a count, offset or value in a table", false, 40, spoil_table},
    {"a string index", false, 24, spoil_string_index},
    {"a string with no end", false, 1, unterminate_string},
    {"an alias cycle", false, 1, make_alias_cycle},
    {"a blob's header", false, 14, spoil_blob_header},
    {"a blob's decoded size", false, 8, resize_blob},
    {"a compressed stream", false, 24, spoil_stream},
    {"a stream cut short", false, 8, cut_stream},
    {0},
};
