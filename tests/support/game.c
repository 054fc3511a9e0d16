#include "support/game.h"

#include "base/buffer.h"
#include "base/disk.h"
#include "base/new_file.h"
#include "base/path.h"
#include "base/system.h"
#include "base/text.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <unistd.h>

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

void replace_text(const char *path, const char *old, const char *replacement)
{
    const char *text = read_text(path);
    const char *at = strstr(text, old);
    cr_assert_not_null(at, "%s has no \"%s\"", path, old);
    write_text(path,
               test_format("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old)));
}

void append_text(const char *path, const char *text)
{
    cr_assert(disk_append(scratch(path), bytes_of_string(text), NULL), "cannot add to %s", path);
}

void flip_byte(const char *path, size_t offset, uint8_t bits)
{
    uint8_t byte = 0;
    int handle = open(scratch(path), O_RDWR);
    cr_assert_eq(pread(handle, &byte, 1, (off_t)offset), 1, "%s has no byte %zu", path, offset);
    byte ^= bits;
    cr_assert_eq(pwrite(handle, &byte, 1, (off_t)offset), 1);
    close(handle);
}

void copy_path(const char *from, const char *to)
{
    cr_assert(disk_make_folders(path_folder(test_arena(), scratch(to)), NULL));
    RUN_OK("cp", "-RT", from, to);
}

void move_path(const char *from, const char *to)
{
    struct error error;
    cr_assert(disk_make_folders(path_folder(test_arena(), scratch(to)), &error) &&
                  disk_rename(scratch(from), scratch(to), &error),
              "%s", error.message);
}

void remove_path(const char *path)
{
    struct error error;
    cr_assert(disk_remove_tree(scratch(path), &error), "%s", error.message);
}

void let_files_settle(void)
{
    write_text(".clock", "");
    while (!disk_stat(scratch(".clock")).stamp.settled)
        system_sleep(0.005);
}

static size_t count_text(const char *path, const char *text)
{
    struct arena arena = {0};
    struct bytes bytes;
    size_t count = 0;
    if (disk_read(path, UINT32_MAX, &arena, &bytes, NULL))
        for (const char *at = (const char *)bytes.data; (at = strstr(at, text)); at++)
            count++;
    arena_free(&arena);
    return count;
}

void await_text(const char *path, const char *text, size_t times)
{
    const char *whole_path = scratch(path);
    double until = system_seconds() + 60;
    while (count_text(whole_path, text) < times) {
        if (system_seconds() > until)
            cr_assert_fail("%s never said \"%s\" %zu times", path, text, times);
        system_sleep(0.002);
    }
}
