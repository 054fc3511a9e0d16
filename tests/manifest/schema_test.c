/* The parser lists an object's keys, or a value's choices, when it meets one that is nothing like
 * them. These tests provoke that at each place in the schema, and compare the two lists. */
#include "parsing.h"

#include "base/text.h"
#include "support/run.h"

#include <criterion/criterion.h>

#define FOLDER COOK_SOURCE_DIR "/manifests/"
#define NONSENSE "\"zzzzzzzzzzzzzzzz\""
#define HOLE '@'

struct walk {
    const cJSON *top;
    size_t objects, choices;
};

/* `pattern` with its hole replaced by `text`. */
static const char *fill(const char *pattern, const char *text)
{
    const char *hole = strchr(pattern, HOLE);
    return test_format("%.*s%s%s", (int)(hole - pattern), pattern, text, hole + 1);
}

static void expect_listed(const char *manifest, const cJSON *names)
{
    const char *wanted = "";
    for (const cJSON *name = names->child; name; name = name->next)
        wanted = test_format("%s%s\"%s\"", wanted, *wanted ? ", " : "",
                             name->string ? name->string : name->valuestring);
    const char *message = refusal(manifest);
    cr_expect(text_ends_with(message, test_format("use one of %s", wanted)),
              "the schema has %s\nthe parser says %s", wanted, message);
}

/* The members that must come with `key` for the parser to get as far as that. */
static const char *required_beside(const cJSON *schema, const char *key)
{
    const char *required = cJSON_GetStringValue(json_at(schema, "required.0"));
    if (!required || text_equal(required, key))
        return "";
    return test_format("\"%s\": %s, ", required, text_equal(required, "version") ? "1" : "\"p\"");
}

static void compare(struct walk *walk, const cJSON *schema, const char *pattern)
{
    const char *reference = cJSON_GetStringValue(json_at(schema, "$ref"));
    if (reference)
        schema = json_at(walk->top, test_format("definitions.%s", strrchr(reference, '/') + 1));
    cr_assert_not_null(schema);
    const cJSON *properties = json_at(schema, "properties");
    const cJSON *part;
    if (properties) {
        walk->objects++;
        cr_expect(cJSON_IsFalse(json_at(schema, "additionalProperties")));
        expect_listed(fill(pattern, "{" NONSENSE ": 0}"), properties);
        for (part = properties->child; part; part = part->next)
            compare(
                walk, part,
                fill(pattern, test_format("{%s\"%s\": @}", required_beside(schema, part->string),
                                          part->string)));
    } else if ((part = json_at(schema, "additionalProperties"))) {
        /* A finding code is as good a name as any for a map or a pack. */
        compare(walk, part, fill(pattern, "{\"pack-missing\": @}"));
    } else if ((part = json_at(schema, "items"))) {
        compare(walk, part, fill(pattern, "[@]"));
    } else if ((part = json_at(schema, "enum"))) {
        walk->choices++;
        expect_listed(fill(pattern, NONSENSE), part);
    } else if ((part = json_at(schema, "anyOf"))) {
        for (part = part->child; part; part = part->next)
            compare(walk, part, pattern);
    }
}

Test(schema, knows_the_same_keys_and_choices_as_the_parser)
{
    struct walk walk = {json_parse_file(FOLDER "cook.schema.json")};
    compare(&walk, walk.top, "@");
    cr_assert_geq(walk.objects, 10);
    cr_assert_geq(walk.choices, 4);
}

Test(schema, the_manual_and_the_full_example_have_every_top_level_key)
{
    const char *manual = read_text(COOK_SOURCE_DIR "/docs/manifest.md");
    const cJSON *example = json_parse_file(FOLDER "full.json");
    const cJSON *keys = json_at(json_parse_file(FOLDER "cook.schema.json"), "properties");
    for (const cJSON *key = keys->child; key; key = key->next) {
        cr_expect(strstr(manual, test_format("| `%s", key->string)), "%s", key->string);
        cr_expect(json_at(example, key->string), "%s", key->string);
    }
}

Test(schema, the_examples_parse)
{
    struct strings files = list_files(FOLDER);
    cr_assert_gt(files.count, 1);
    for (size_t i = 0; i < files.count; i++)
        if (!text_ends_with(files.items[i], ".schema.json"))
            parsed(read_text(test_format(FOLDER "%s", files.items[i])));
}
