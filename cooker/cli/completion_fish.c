#include "cli/completion.h"

#define QUOTED "\\'"
#define COMPLETE "complete -c cook"

static void add_offer(struct buffer *out, struct word word)
{
    static const char *const offers[WORD_KIND_COUNT] = {
        [WORD_OTHER] = "-f",
        [WORD_FILE] = "-F",
        [WORD_FOLDER] = "-f -a '(__fish_complete_directories)'",
        [WORD_MAP] = "-f -a '(__cook_maps)'",
    };
    if (word.kind == WORD_CHOICE)
        buffer_printf(out, " -f -a '%s'", word.choices);
    else
        buffer_printf(out, " %s", offers[word.kind]);
}

static void add_options(struct buffer *out, const char *start, const struct option *option,
                        struct arena *arena)
{
    for (; option && option->name; option++) {
        buffer_printf(out, "%s -l %s", start, option->name + strlen("--"));
        if (option->letter)
            buffer_printf(out, " -s %c", option->letter);
        if (option->value) {
            buffer_add_text(out, " -r");
            add_offer(out, option_word(option, arena));
        }
        buffer_printf(out, " -d '%s'\n", backslashed(option->help, QUOTED, arena));
    }
}

/* The command is the first word that is neither an option nor a common option's value. */
static void add_functions(struct buffer *out)
{
    buffer_add_text(out, "function __cook_maps\n    " LIST_MAPS_COMMAND "\nend\n\n"
                         "function __cook_command_is\n"
                         "    set -l previous\n"
                         "    for word in (commandline -opc)[2..-1] ''\n"
                         "        if not string match -q -- '-*' $word\n"
                         "            and not contains -- \"$previous\"");
    for (const struct option *option = common_options; option->name; option++) {
        if (option->value)
            buffer_printf(out, " %s", option->name);
        if (option->value && option->letter)
            buffer_printf(out, " -%c", option->letter);
    }
    buffer_add_text(out, "\n"
                         "            contains -- $word $argv\n"
                         "            return\n"
                         "        end\n"
                         "        set previous $word\n"
                         "    end\n"
                         "    return 1\n"
                         "end\n\n");
}

void completion_fish(struct buffer *out, struct arena *arena)
{
    buffer_add_text(out, "# Made by `cook completion fish`.\n\n");
    add_functions(out);
    buffer_add_text(out, COMPLETE " -f\n" COMPLETE " -n '__cook_command_is \"\"' -l version"
                                  " -d 'print the version'\n");
    add_options(out, COMPLETE, common_options, arena);
    for (const struct command *const *command = commands; *command; command++) {
        const char *name = (*command)->name;
        const char *start = arena_printf(arena, COMPLETE " -n '__cook_command_is %s'", name);
        buffer_printf(out, "\n" COMPLETE " -n '__cook_command_is \"\" help' -a %s -d '%s'\n%s",
                      name, backslashed((*command)->summary, QUOTED, arena), start);
        add_offer(out, argument_word(*command, arena));
        buffer_add_text(out, "\n");
        add_options(out, start, (*command)->options, arena);
    }
}
