#include "cli/completion.h"

#include "base/text.h"

static const struct {
    const char *placeholder;
    enum word_kind kind;
} kinds[] = {
    {"DIR", WORD_FOLDER}, {"FILE", WORD_FILE}, {"P", WORD_FILE},           {"PATH", WORD_FILE},
    {"A", WORD_FILE},     {"MAP", WORD_MAP},   {"OLD_RELEASE", WORD_FILE},
};

static char *first_placeholder(const char *text, struct arena *arena)
{
    text += strspn(text, "[");
    return arena_substring(arena, text, strcspn(text, " .]"));
}

static struct word word_for(char *placeholder)
{
    if (strchr(placeholder, '|')) {
        for (char *bar; (bar = strchr(placeholder, '|'));)
            *bar = ' ';
        return (struct word){WORD_CHOICE, placeholder};
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(placeholder, kinds[i].placeholder))
            return (struct word){kinds[i].kind, ""};
    return (struct word){WORD_OTHER, ""};
}

struct word option_word(const struct option *option, struct arena *arena)
{
    return word_for(first_placeholder(option->value, arena));
}

struct word argument_word(const struct command *command, struct arena *arena)
{
    char *placeholder = first_placeholder(command->synopsis, arena);
    /* As an argument, though not as an option's value, a name is a map's. */
    return text_equal(placeholder, "NAME") ? (struct word){WORD_MAP, ""} : word_for(placeholder);
}

const char *backslashed(const char *text, const char *special, struct arena *arena)
{
    char *escaped = ARENA_NEW(arena, char, 2 * strlen(text) + 1), *at = escaped;
    for (; *text; text++) {
        if (strchr(special, *text))
            *at++ = '\\';
        *at++ = *text;
    }
    return escaped;
}
