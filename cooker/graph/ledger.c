#include "graph/ledger.h"

#include "base/buffer.h"
#include "base/disk.h"
#include "base/new_file.h"
#include "base/path.h"
#include "base/text.h"

#define LARGEST_LEDGER (UINT64_C(1) << 28)

static const char heading[] = "# Files that cook wrote here, and the step that owns each.\n";

static const char *ledger_path(struct ledger *ledger)
{
    return path_join(&ledger->arena, ledger->folder, LEDGER_NAME);
}

static struct ledger_entry *enter(struct ledger *ledger, const char *path, const char *owner)
{
    struct ledger_entry *entry = table_get(&ledger->by_path, path);
    if (!entry) {
        entry = ARENA_NEW(&ledger->arena, struct ledger_entry, 1);
        entry->path = arena_strdup(&ledger->arena, path);
        *table_put(&ledger->arena, &ledger->by_path, entry->path) = entry;
        *LIST_PUSH(&ledger->arena, &ledger->entries) = entry;
    }
    entry->owner = arena_strdup(&ledger->arena, owner);
    return entry;
}

void ledger_open(struct ledger *ledger, const char *folder)
{
    *ledger = (struct ledger){0};
    ledger->folder = arena_strdup(&ledger->arena, folder);
    lock_init(&ledger->lock);
    struct bytes text;
    if (!disk_read(ledger_path(ledger), LARGEST_LEDGER, &ledger->arena, &text, NULL))
        return;
    /* A line counts only with its newline: a crash can cut the last one short. */
    for (char *line = (char *)text.data, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        char *tab = strchr(line, '\t');
        if (!tab)
            continue;
        *tab = '\0';
        if (path_stays_inside(line))
            enter(ledger, line, tab + 1);
    }
}

void ledger_close(struct ledger *ledger)
{
    lock_destroy(&ledger->lock);
    arena_free(&ledger->arena);
}

bool ledger_claim(struct ledger *ledger, const char *path, const char *owner, struct error *error)
{
    if (!path_stays_inside(path) || strpbrk(path, "\t\n") || strchr(owner, '\n'))
        return FAIL(error, "\"%s\" is not a usable name for an output", path);
    lock_take(&ledger->lock);
    struct ledger_entry *entry = table_get(&ledger->by_path, path);
    bool ok = true;
    if (!entry || strcmp(entry->owner, owner) != 0) {
        const char *line = arena_printf(&ledger->arena, "\n%s\t%s\n", path, owner);
        ok = disk_append(ledger_path(ledger), bytes_of_string(line), error);
        entry = ok ? enter(ledger, path, owner) : NULL;
        ledger->changed |= ok;
    }
    if (ok)
        entry->claimed = true;
    lock_release(&ledger->lock);
    return ok;
}

bool ledger_remove(struct ledger *ledger, struct ledger_entry *entry, struct error *error)
{
    struct arena *arena = &ledger->arena;
    const char *path = path_join(arena, ledger->folder, entry->path);
    /* A folder in its place is not what cook wrote. */
    if (disk_stat(path).kind != DISK_FOLDER && !disk_remove(path, error))
        return false;
    const char *folder = path_folder(arena, entry->path);
    while (*folder && disk_remove_empty_folder(path_join(arena, ledger->folder, folder)))
        folder = path_folder(arena, folder);
    entry->removed = ledger->changed = true;
    return true;
}

void ledger_sweep(struct ledger *ledger)
{
    struct disk_entries entries;
    disk_list(ledger->folder, &ledger->arena, &entries, NULL);
    for (size_t i = 0; i < entries.count; i++)
        if (text_ends_with(entries.items[i].name, NEW_FILE_SUFFIX))
            disk_remove(path_join(&ledger->arena, ledger->folder, entries.items[i].name), NULL);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(struct ledger_entry *const *)a)->path,
                  (*(struct ledger_entry *const *)b)->path);
}

bool ledger_save(struct ledger *ledger, struct error *error)
{
    if (!ledger->changed)
        return true;
    LIST_SORT(&ledger->entries, compare_entries);
    struct buffer text = {0};
    buffer_add_text(&text, heading);
    for (size_t i = 0; i < ledger->entries.count; i++) {
        const struct ledger_entry *entry = ledger->entries.items[i];
        if (!entry->removed)
            buffer_printf(&text, "%s\t%s\n", entry->path, entry->owner);
    }
    bool ok = text.size == strlen(heading)
                  ? disk_remove(ledger_path(ledger), error)
                  : disk_write(ledger_path(ledger), buffer_bytes(&text), 0, error);
    buffer_free(&text);
    ledger->changed = !ok;
    return ok;
}
