/* What the passes that make a catalog share. They run in the order in which they are declared. */
#pragma once

#include "legacy_importers/formats/parse.h"
#include "rules/catalog.h"

struct survey {
    struct catalog *catalog;
    struct arena *arena; /* the catalog's */
    struct files *files;
    const struct manifest *manifest;
    struct findings *findings;
    struct error *error;
    /* Takes what parsers say here. The step that cooks a file reads it again, and reports it. */
    struct findings ignored;
    const char *atlas_fault; /* why the atlas cannot be read, or NULL */
    uint32_t atlas_fault_line;
    bool *accounted[TREE_AREA_COUNT]; /* for each file of a tree: it has a use, or a finding */
};

void survey_documents(struct survey *survey);
bool survey_atlas(struct survey *survey);
void survey_client(struct survey *survey);
bool survey_server(struct survey *survey);
void survey_atlas_rows(struct survey *survey);
void survey_pairs(struct survey *survey);
void survey_leftovers(struct survey *survey);

/* The map with this canonical name, added if it is new. */
struct catalog_map *survey_map(struct survey *survey, const char *name);
/* Fails the map. Only its first problem is kept. */
void survey_problem(struct survey *survey, struct catalog_map *map, const struct finding_code *code,
                    struct place place, const char *format, ...) PRINTF_LIKE(5, 6);

/* Reads a file and readies `parse` for it. */
bool survey_read(struct survey *survey, enum area area, const char *path, struct parse *parse,
                 struct bytes *out);
void survey_account_file(struct survey *survey, enum area area, const struct tree_file *file);
void survey_account_folder(struct survey *survey, enum area area, const char *folder);
