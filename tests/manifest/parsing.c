#include "parsing.h"

#include <criterion/criterion.h>

const struct manifest *parsed_bytes(struct bytes text)
{
    struct manifest *manifest = ARENA_NEW(test_arena(), struct manifest, 1);
    struct error error;
    cr_assert(manifest_parse(manifest, text, scratch(MANIFEST_NAME), &error), "%s", error.message);
    return manifest;
}

const struct manifest *parsed(const char *text)
{
    return parsed_bytes(bytes_of_string(text));
}

const char *refusal(const char *text)
{
    struct manifest manifest;
    struct error error;
    cr_assert_not(manifest_parse(&manifest, bytes_of_string(text), scratch(MANIFEST_NAME), &error),
                  "accepted: %s", text);
    return test_format("%s", strstr(error.message, MANIFEST_NAME));
}
