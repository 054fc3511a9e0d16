/* The sample world as a project to edit and cook, in the folder "game" of the test's own. */
#pragma once

#include "support/edits.h"
#include "support/findings.h"
#include "support/run.h"

#define GAME_MANIFEST "game/cook.json"
#define GAME_OUT "game/out"

void make_game(void);
/* Rewrites the manifest: the sample's two sources, and then these keys, unless `more` is "". */
void set_manifest(const char *more);

/* `cook all --no-validate --json`, and more words. */
#define COOK_GAME(...) COOK("all", "-m", GAME_MANIFEST, "--no-validate", "--json", __VA_ARGS__)
struct run cook_game(void);
/* The same, but it must succeed. */
struct run cook_game_ok(void);

/* The names of the steps that ran, in order and with a space between them. */
const char *steps_run(struct run run);
/* Fails unless both folders have the same files with the same bytes, their caches aside. */
void expect_same_outputs(const char *folder, const char *other);
/* Fails unless GAME_OUT is what a cook without any cache gives. */
void expect_cold_outputs(void);
