/* Handles that last as long as the test's process, and assertions on results. */
#pragma once

#include "fixture.h"

#include <criterion/criterion.h>

#define EXPECT(call, wanted)                                                                       \
    do {                                                                                           \
        af_result expect_got = (call);                                                             \
        cr_assert_eq(expect_got, wanted, "%s: %s", #call, af_result_text(expect_got));             \
    } while (0)
#define OK(call) EXPECT(call, AF_OK)

af_bytes kept(af_buffer file);
af_map *opened(af_bytes file);
af_map *opened_fixture(void);
af_ground *ground_of(const af_map *map);
bool same_bytes(af_bytes a, af_bytes b);
bool has_section(const af_map *map, const char *tag);

af_document *document_of(af_bytes file);
af_bytes written(af_document *document);
