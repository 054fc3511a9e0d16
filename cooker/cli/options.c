/* The words after a command's name. */
#include "cli/command.h"

#include "base/text.h"

#include <inttypes.h>

enum {
    MOST_THREADS = 1024
};

const struct option common_options[] = {
    {"--manifest", "FILE", "the manifest (default: the nearest cook.json upward)", 'm'},
    {"--out", "DIR", "the output folder (default: the manifest's)"},
    {"--cache", "DIR", "a store of encoded data that checkouts and CI runs share"},
    {"--jobs", "N", "the number of threads (default: one a core)", 'j'},
    {"--no-validate", NULL, "cook only: no verify, lint, fuzz, render or report"},
    {"--strict", NULL, "fail on warnings too, unless the baseline accepts them"},
    {"--trace", "FILE", "write a Chrome trace of the steps"},
    {"--sarif", "FILE", "write the findings as SARIF too, for CI annotations"},
    {"--json", NULL, "print one JSON object, and nothing else, on stdout"},
    {"--quiet", NULL, "print only what fails", 'q'},
    {"--verbose", NULL, "print every finding, and why each step ran", 'v'},
    {"--help", NULL, "describe the command", 'h'},
    {0},
};

struct words {
    char **next, **end;
};

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1];
}

/* Takes "--name", "--name=value", "-n" and "-nvalue". Sets `attached` to such a value. */
static bool names_option(const char *word, const struct option *option, const char **attached)
{
    if (word[1] != '-') {
        *attached = word[2] ? word + 2 : NULL;
        return word[1] == option->letter;
    }
    size_t length = strcspn(word, "=");
    *attached = word[length] ? word + length + 1 : NULL;
    return strlen(option->name) == length && strncmp(word, option->name, length) == 0;
}

static const struct option *find_option(struct invocation *invocation, const char *word,
                                        const char **attached, struct error *error)
{
    const struct option *lists[] = {invocation->command->options, common_options};
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct option *option = lists[i]; option && option->name; option++) {
            if (names_option(word, option, attached))
                return option;
            *LIST_PUSH(&invocation->arena, &names) = option->name;
        }
    }
    const char *nearest = word[1] == '-' ? text_nearest(word, names.items, names.count) : NULL;
    if (nearest)
        error_format(error, "unknown option %s; did you mean %s?", word, nearest);
    else
        error_format(error, "unknown option %s", word);
    return NULL;
}

static void give(struct invocation *invocation, const struct option *option, const char *value)
{
    *LIST_PUSH(&invocation->arena, &invocation->given) = (struct given_option){option, value};
}

static bool take_option(struct invocation *invocation, struct words *words, struct error *error)
{
    const char *value;
    const struct option *option = find_option(invocation, *words->next++, &value, error);
    if (!option)
        return false;
    if (!option->value) {
        give(invocation, option, NULL);
        return !value || FAIL(error, "%s takes no value", option->name);
    }
    if (!value && words->next < words->end && !text_starts_with(*words->next, "--"))
        value = *words->next++;
    if (!value || !*value)
        return FAIL(error, "%s needs a value: %s %s", option->name, option->name, option->value);
    give(invocation, option, value);
    while (text_ends_with(option->value, "...") && words->next < words->end &&
           !is_flag(*words->next))
        give(invocation, option, *words->next++);
    return true;
}

static bool read_common(struct invocation *invocation, struct error *error)
{
    invocation->manifest = option_value(invocation, "--manifest");
    invocation->out = option_value(invocation, "--out");
    invocation->cache = option_value(invocation, "--cache");
    invocation->trace = option_value(invocation, "--trace");
    invocation->no_validate = option_given(invocation, "--no-validate");
    invocation->strict = option_given(invocation, "--strict");
    invocation->quiet = option_given(invocation, "--quiet");
    invocation->verbose = option_given(invocation, "--verbose");
    uint64_t threads = 0;
    bool ok = option_number(invocation, "--jobs", 1, MOST_THREADS, &threads, error);
    invocation->threads = (unsigned)threads;
    return ok;
}

bool invocation_parse(struct invocation *invocation, const struct command *command, int count,
                      char **words, struct error *error)
{
    invocation->command = command;
    bool only_arguments = false;
    for (struct words rest = {words, words + count}; rest.next < rest.end;) {
        if (only_arguments || !is_flag(*rest.next)) {
            *LIST_PUSH(&invocation->arena, &invocation->arguments) = *rest.next++;
        } else if (strcmp(*rest.next, "--") == 0) {
            only_arguments = true;
            rest.next++;
        } else if (!take_option(invocation, &rest, error)) {
            return false;
        }
    }
    if (option_given(invocation, "--help"))
        return true;
    const struct strings *arguments = &invocation->arguments;
    if (arguments->count < command->least_arguments)
        return FAIL(error, "something is missing: cook %s %s", command->name, command->synopsis);
    if (arguments->count > command->most_arguments)
        return FAIL(error, "unexpected argument \"%s\"", arguments->items[command->most_arguments]);
    return read_common(invocation, error);
}

static const struct given_option *last_given(const struct invocation *invocation, const char *name)
{
    for (size_t i = invocation->given.count; i-- > 0;)
        if (strcmp(invocation->given.items[i].option->name, name) == 0)
            return &invocation->given.items[i];
    return NULL;
}

bool option_given(const struct invocation *invocation, const char *name)
{
    return last_given(invocation, name) != NULL;
}

const char *option_value(const struct invocation *invocation, const char *name)
{
    const struct given_option *given = last_given(invocation, name);
    return given ? given->value : NULL;
}

struct strings option_values(struct invocation *invocation, const char *name)
{
    struct strings values = {0};
    for (size_t i = 0; i < invocation->given.count; i++)
        if (strcmp(invocation->given.items[i].option->name, name) == 0)
            *LIST_PUSH(&invocation->arena, &values) = invocation->given.items[i].value;
    return values;
}

bool option_number(const struct invocation *invocation, const char *name, uint64_t least,
                   uint64_t most, uint64_t *out, struct error *error)
{
    const char *text = option_value(invocation, name);
    if (!text)
        return true;
    uint64_t number = 0;
    const char *at = text;
    for (; ascii_is_digit(*at) && number <= (UINT64_MAX - (uint64_t)(*at - '0')) / 10; at++)
        number = number * 10 + (uint64_t)(*at - '0');
    if (*at || number < least || number > most)
        return FAIL(error, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                    name, least, most, text);
    *out = number;
    return true;
}
