/* Opening sources in the scratch folder, and making packs and archives for them. */
#pragma once

#include "legacy_importers/sources/open.h"
#include "legacy_importers/sources/pack_writer.h"
#include "support/edits.h"
#include "support/scratch.h"

#include <criterion/criterion.h>

/* It stays open until the test ends. */
struct opened {
    struct source *source; /* NULL if it was refused */
    struct findings findings;
    struct error error;
};

/* options.path is a name in the scratch folder. */
struct opened *try_open(struct source_options options);
/* Fails the test if the source is refused. */
struct opened *must_open(struct source_options options);
#define OPEN(...) must_open((struct source_options){__VA_ARGS__})
/* Why the source is refused. */
const char *open_failure(const char *path);

/* Every path, in byte order, with a space after each. */
const char *listing(const struct opened *opened);
size_t file_named(const struct opened *opened, const char *path);
struct bytes bytes_in(const struct opened *opened, const char *path);
const char *text_in(const struct opened *opened, const char *path);
const char *read_failure(const struct opened *opened, const char *path);
struct stamp stamp_in(const struct opened *opened, const char *path);
/* The first finding with this code as "file: message", or "". */
const char *finding_in(const struct opened *opened, const struct finding_code *code);

#define EXPECT_HAS(text, part) expect_has(text, part, __FILE__, __LINE__)
void expect_has(const char *text, const char *part, const char *file, int line);

/* Pairs of a name and a text. */
#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})
/* As a client ships it: type 2 entries, an MCOZ index, the stock keys. */
void make_pack(const char *stem, const char *const *files);
void make_archive(const char *path, const char *const *files);

/* Bytes that hardly compress. */
struct bytes noise(size_t size, uint64_t seed);
/* Changes a file's bytes in place. */
void overwrite(const char *path, size_t offset, struct bytes bytes);
