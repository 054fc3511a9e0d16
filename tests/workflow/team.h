/* A team's checkout, in the test's temporary folder. */
#pragma once

#include "base/text.h"
#include "sample/sample.h"
#include "support/edits.h"
#include "support/findings.h"
#include "support/run.h"

#include <ashenfall.h>
#include <criterion/criterion.h>

#define GIT(...) RUN_OK("git", __VA_ARGS__)
#define COMMIT(message) RUN("git", "commit", "-qm", message)
#define DOCUMENT(name) "maps/" name AF_MAP_EXTENSION
#define WORLD_DOCUMENT "maps/world" AF_WORLD_EXTENSION
#define CLIENT_EDIT(name) ".cook-edit/" name "/client/" name
#define SERVER_EDIT(name) ".cook-edit/" name "/server/map/" name
#define SPAWN_ROW "m\t100\t100\t0\t0\t0\t0\t1m\t100\t1\t101\n"

/* An empty repository that heeds nobody's own git settings, with cook on PATH. */
void start_repository(void);
void commit_all(void);

/* The sample, with a documents folder and without the render and fuzz stages. */
void write_project(void);
/* The same with only the crypt, its alias and the arena, which cook in a moment. */
void write_small_project(void);
/* Adds members, such as "\"shadows\": false", to cook.json. */
void add_to_manifest(const char *members);

/* Valid until the test ends; resolved in its own folder. */
const af_map *open_map(const char *path);
uint32_t server_cell(const af_map *map, uint32_t x, uint32_t y);

/* Sets `count` cells of an attr.atr, from (x, y) eastwards. */
void paint_attr(const char *path, uint32_t x, uint32_t y, uint32_t count, uint8_t value);
/* Deletes the files that cook migrate --list wrote to `list`. */
void delete_listed(const char *list);
bool json_lists(const cJSON *json, const char *path, const char *text);
