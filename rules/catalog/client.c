/* The client's map folders, at any depth, and their names. */
#include "rules/catalog/survey.h"

#include "base/codes/cook.h"
#include "base/path.h"
#include "base/text.h"
#include "legacy_importers/formats/chunk_folder.h"
#include "legacy_importers/formats/settings.h"
#include "rules/legacy/texture_set_path.h"
#include "rules/mounts.h"

struct folder {
    const char *path, *key; /* "" for a source that is itself one map */
    const char *name;       /* its canonical name, which another folder may have too */
    const char *source_name;
    uint32_t rank;
    bool has_setting, in_atlas;
    struct client_setting setting;
    struct map_property property;
    struct catalog_map *map;
};

struct folders {
    LIST_OF(struct folder *);
};

static bool has_chunks(const struct tree *tree, const char *key)
{
    af_chunk_pos pos;
    struct tree_range below = tree_below(tree, key);
    for (size_t i = 0; i < below.count; i++)
        if (chunk_of_path(path_below(below.items[i].key, key), &pos))
            return true;
    return false;
}

/* A folder with a damaged file must count, so that the damage is an error and not a map that has
 * quietly gone. Someone's docs/setting.txt, or a copy of the server's folder, must not. */
static bool holds_a_map(struct survey *survey, struct folder *folder)
{
    const struct tree *tree = &survey->files->trees[AREA_CLIENT];
    const char *setting_path = path_join(survey->arena, folder->path, "setting.txt");
    const char *property_path = path_join(survey->arena, folder->path, "mapproperty.txt");
    struct parse parse;
    struct bytes bytes;
    folder->has_setting = survey_read(survey, AREA_CLIENT, setting_path, &parse, &bytes) &&
                          client_setting_read(&parse, bytes, &folder->setting);
    bool property_is_read = survey_read(survey, AREA_CLIENT, property_path, &parse, &bytes) &&
                            map_property_read(&parse, bytes, &folder->property);
    if (!property_is_read)
        folder->property.parent = "";

    if (has_chunks(tree, folder->key))
        return true;
    if (tree_get(tree, path_join(survey->arena, folder->path, "server_attr")))
        return false;
    if (folder->has_setting || *folder->property.parent)
        return true;
    return tree_get(tree, property_path) && (!property_is_read || tree_get(tree, setting_path));
}

/* The order in which folders of one name have a claim to it. */
static int compare_claims(const void *left, const void *right)
{
    const struct folder *a = *(struct folder *const *)left;
    const struct folder *b = *(struct folder *const *)right;
    if (a->in_atlas != b->in_atlas)
        return a->in_atlas ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (path_depth(a->key) != path_depth(b->key))
        return path_depth(a->key) < path_depth(b->key) ? -1 : 1;
    return strcmp(a->key, b->key);
}

static struct folders find_folders(struct survey *survey)
{
    static const char *const marks[] = {"setting.txt", "mapproperty.txt"};
    struct arena *arena = survey->arena;
    struct folders folders = {0};
    struct table seen = {0};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const struct tree_file *file = tree_named(&survey->files->trees[AREA_CLIENT], marks[i]);
        for (; file; file = file->namesake) {
            const char *key = path_folder(arena, file->key);
            void **slot = table_put(arena, &seen, key);
            if (*slot)
                continue;
            struct folder *folder = *slot = ARENA_NEW(arena, struct folder, 1);
            folder->key = key;
            folder->path = path_folder(arena, file->path);
            folder->source_name = text_lower(arena, source_map_name(arena, file->source));
            folder->name = *key ? path_name(key) : folder->source_name;
            folder->rank = file->rank;
            if (holds_a_map(survey, folder))
                *LIST_PUSH(arena, &folders) = folder;
        }
    }
    LIST_SORT(&folders, compare_claims);
    return folders;
}

/* Gives each atlas row the first folder whose path ends with the row's. Rows with a prefix choose
 * first, so that `a1` does not take the folder that `season1/a1` means. */
static struct folder **match_atlas(struct survey *survey, const struct folders *folders)
{
    const struct atlas *atlas = &survey->catalog->atlas;
    struct folder **matches = ARENA_NEW(survey->arena, struct folder *, atlas->count);
    struct table by_row_path = {0};
    for (int prefixed = 1; prefixed >= 0; prefixed--) {
        for (size_t row = 0; row < atlas->count; row++) {
            const char *path = path_fold(survey->arena, atlas->items[row].path);
            if ((path_depth(path) > 0) != prefixed)
                continue;
            void **slot = table_put(survey->arena, &by_row_path, path);
            for (size_t i = 0; !*slot && i < folders->count; i++) {
                struct folder *folder = folders->items[i];
                if (!folder->in_atlas && path_ends_with(folder->key, path)) {
                    folder->in_atlas = true;
                    *slot = folder;
                }
            }
            matches[row] = *slot;
        }
    }
    return matches;
}

static const char *prefixed_name(struct survey *survey, const struct folder *folder,
                                 const struct table *taken)
{
    const char *name = folder->name;
    const char *above = folder->key;
    while (table_get(taken, name)) {
        above = path_folder(survey->arena, above);
        name = arena_printf(survey->arena, "%s_%s", *above ? path_name(above) : folder->source_name,
                            name);
    }
    return name;
}

static void give_names(struct survey *survey, struct folders *folders)
{
    struct table taken = {0};
    LIST_SORT(folders, compare_claims);
    for (size_t i = folders->count; i-- > 0;)
        *table_put(survey->arena, &taken, folders->items[i]->name) = folders->items[i];

    for (size_t i = 0; i < folders->count; i++) {
        struct folder *folder = folders->items[i];
        const struct folder *keeper = table_get(&taken, folder->name);
        const char *name = folder->name;
        if (keeper != folder) {
            name = prefixed_name(survey, folder, &taken);
            *table_put(survey->arena, &taken, name) = folder;
            findings_add(survey->findings, &CODE_NAME_SHARED, AT(.map = name, .file = folder->path),
                         "the folder %s keeps the name \"%s\", so this one is cooked as \"%s\"; "
                         "rename or remove one of them",
                         keeper->path, folder->name, name);
        } else if (*folder->path && strcmp(path_name(folder->path), name) != 0) {
            findings_add(survey->findings, &CODE_NAME_NORMALISED,
                         AT(.map = name, .file = folder->path), "this folder is cooked as \"%s\"",
                         name);
        }
        folder->map = survey_map(survey, name);
    }
}

static void account_texture_set(struct survey *survey, const char *named)
{
    const struct tree_file *file =
        tree_find(&survey->files->trees[AREA_CLIENT], texture_set_path(survey->arena, named), 1);
    if (file)
        survey_account_file(survey, AREA_CLIENT, file);
}

static void describe(struct survey *survey, const struct folder *folder, const struct folders *all)
{
    struct catalog_map *map = folder->map;
    const struct client_setting *setting = &folder->setting;
    survey_account_folder(survey, AREA_CLIENT, folder->key);
    if (folder->has_setting && !*folder->property.parent) /* an alias has its parent's palette */
        account_texture_set(survey, setting->texture_set);
    if (map->document) {
        map->outdated_client = folder->path;
        return;
    }
    map->client = (struct catalog_side){.present = true, .folder = folder->path};
    if (folder->has_setting)
        map->client = (struct catalog_side){true,           folder->path,    NULL,
                                            true,           setting->base_x, setting->base_y,
                                            setting->width, setting->height};
    if (*folder->property.parent) {
        map->pairing = PAIRING_DECLARED;
        map->parent_name = folder->property.parent;
    }
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i] != folder && path_below(all->items[i]->key, folder->key))
            *LIST_PUSH(survey->arena, &map->nested) = all->items[i]->key;
}

void survey_client(struct survey *survey)
{
    struct folders folders = find_folders(survey);
    struct folder **matches = match_atlas(survey, &folders);
    give_names(survey, &folders);
    for (size_t i = 0; i < folders.count; i++)
        describe(survey, folders.items[i], &folders);
    for (size_t row = 0; row < survey->catalog->atlas.count; row++)
        survey->catalog->atlas_maps[row] = matches[row] ? matches[row]->map : NULL;
}
