#include "support/game.h"

#include "base/path.h"
#include "base/text.h"

#include <criterion/criterion.h>

void make_game(void)
{
    COOK_OK("sample", "game");
}

void set_manifest(const char *more)
{
    write_text(GAME_MANIFEST,
               test_format("{\"version\": 1, \"client\": \"client\", \"server\": \"server\"%s%s}",
                           *more ? ", " : "", more));
}

struct run cook_game(void)
{
    return COOK("all", "-m", GAME_MANIFEST, "--no-validate", "--json");
}

struct run cook_game_ok(void)
{
    return run_expect(cook_game(), 0);
}

const char *steps_run(struct run run)
{
    const char *names = "";
    const cJSON *ran = json_at(run.json, "ran");
    cr_assert(cJSON_IsArray(ran), "no steps in: %.2000s%.2000s", run.out, run.err);
    for (const cJSON *name = ran->child; name; name = name->next)
        names = test_format("%s%s%s", names, *names ? " " : "", cJSON_GetStringValue(name));
    return names;
}

static struct strings outputs_in(const char *folder)
{
    struct strings files = list_files(folder);
    size_t kept = 0;
    for (size_t i = 0; i < files.count; i++)
        if (!path_below(files.items[i], ".cache"))
            files.items[kept++] = files.items[i];
    files.count = kept;
    return files;
}

void expect_same_outputs(const char *folder, const char *other)
{
    struct strings files = outputs_in(folder);
    struct strings others = outputs_in(other);
    cr_assert_gt(files.count, 0, "%s is empty", folder);
    for (size_t i = 0; i < others.count; i++)
        cr_assert(strings_contain(&files, others.items[i]), "%s lacks %s", folder, others.items[i]);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i];
        cr_assert(strings_contain(&others, name), "%s lacks %s", other, name);
        cr_assert(bytes_equal(read_bytes(path_join(test_arena(), folder, name)),
                              read_bytes(path_join(test_arena(), other, name))),
                  "%s differs between %s and %s", name, folder, other);
    }
}

void expect_cold_outputs(void)
{
    remove_path("cold");
    run_expect(COOK_GAME("--out", "cold"), 0);
    expect_same_outputs(GAME_OUT, "cold");
}
