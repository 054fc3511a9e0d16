/* Damage to a pack index that the CRCs of its names do not give away. */
#include "ashenfall/core/layout.h"
#include "rules/fuzz/damage.h"

static size_t entry_count(const struct specimen *specimen)
{
    return (specimen->size - sizeof(disk_pack_header)) / sizeof(disk_pack_entry);
}

static size_t any_entry(struct specimen *specimen)
{
    return sizeof(disk_pack_header) +
           sizeof(disk_pack_entry) * specimen_draw(specimen, entry_count(specimen));
}

static bool spoil_count(struct specimen *specimen)
{
    specimen_spoil_word(specimen, offsetof(disk_pack_header, count), entry_count(specimen));
    return true;
}

static bool spoil_field(struct specimen *specimen)
{
    static const size_t fields[] = {
        offsetof(disk_pack_entry, position), offsetof(disk_pack_entry, size),
        offsetof(disk_pack_entry, reserved), offsetof(disk_pack_entry, name_crc),
        offsetof(disk_pack_entry, type)};
    if (entry_count(specimen) == 0)
        return false;
    size_t entry = any_entry(specimen);
    specimen_spoil_word(specimen, entry + fields[specimen_draw(specimen, COUNT_OF(fields))],
                        specimen->size_to_check - specimen->size);
    return true;
}

/* Of any length, up to one that fills the record and has no end. */
static bool spoil_name(struct specimen *specimen)
{
    if (entry_count(specimen) == 0)
        return false;
    uint8_t name[sizeof(disk_pack_entry) - offsetof(disk_pack_entry, name)];
    size_t start = any_entry(specimen);
    size_t length = specimen_draw(specimen, 4) ? specimen_draw(specimen, sizeof name) : sizeof name;
    memset(name, 0, sizeof name);
    memset(name, 1 + (int)specimen_draw(specimen, UINT8_MAX), length);
    specimen_put(specimen, start + offsetof(disk_pack_entry, name), name,
                 length > AF_PACK_MAX_NAME ? length : AF_PACK_MAX_NAME + 1);
    specimen_set_word(specimen, start + offsetof(disk_pack_entry, name_crc),
                      af_crc32(0, name, length));
    return true;
}

static bool repeat_entry(struct specimen *specimen)
{
    size_t from = any_entry(specimen), to = any_entry(specimen);
    if (from == to)
        return false;
    specimen_put(specimen, to, specimen->data + from, sizeof(disk_pack_entry));
    return true;
}

const struct damage pack_damage[] = {
    {"the count of entries", false, 2, spoil_count},
    {"an entry's position, size or type", false, 10, spoil_field},
    {"an entry's name", false, 4, spoil_name},
    {"a repeated entry", false, 1, repeat_entry},
    {0},
};
