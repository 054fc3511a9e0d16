#include "cli/completion.h"

static const char *action_for(struct word word, struct arena *arena)
{
    static const char *const actions[WORD_KIND_COUNT] = {
        [WORD_OTHER] = " ",
        [WORD_FILE] = "_files",
        [WORD_FOLDER] = "_files -/",
        [WORD_MAP] = "_cook_maps",
    };
    return word.kind == WORD_CHOICE ? arena_printf(arena, "(%s)", word.choices)
                                    : actions[word.kind];
}

/* One word of an array. */
static void add_word(struct buffer *out, const char *text, struct arena *arena)
{
    buffer_printf(out, "\n        \"%s\"", backslashed(text, "\\\"$`", arena));
}

static void add_options(struct buffer *out, const struct option *option, struct arena *arena)
{
    for (; option && option->name; option++) {
        const char *rest = arena_printf(arena, "[%s]", backslashed(option->help, "\\[]:", arena));
        if (option->value)
            rest = arena_printf(arena, "%s:%s:%s", rest, backslashed(option->value, ":", arena),
                                action_for(option_word(option, arena), arena));
        add_word(out, arena_printf(arena, "%s%s%s", option->name, option->value ? "=" : "", rest),
                 arena);
        if (option->letter)
            add_word(out,
                     arena_printf(arena, "-%c%s%s", option->letter, option->value ? "+" : "", rest),
                     arena);
    }
}

static void add_command(struct buffer *out, const struct command *command, struct arena *arena)
{
    buffer_printf(out, "    %s) own=(", command->name);
    add_options(out, command->options, arena);
    if (command->most_arguments > 0)
        add_word(out,
                 arena_printf(arena, "%s:argument:%s", command->most_arguments > 1 ? "*" : "1",
                              action_for(argument_word(command, arena), arena)),
                 arena);
    buffer_add_text(out, ") ;;\n");
}

void completion_zsh(struct buffer *out, struct arena *arena)
{
    buffer_add_text(out, "#compdef cook\n# Made by `cook completion zsh`.\n\n"
                         "_cook_maps() {\n"
                         "    compadd \"$@\" -- ${(f)\"$(" LIST_MAPS_COMMAND ")\"}\n"
                         "}\n\n"
                         "_cook_commands() {\n"
                         "    local -a names=(");
    for (const struct command *const *command = commands; *command; command++)
        add_word(out, arena_printf(arena, "%s:%s", (*command)->name, (*command)->summary), arena);
    buffer_add_text(out, ")\n"
                         "    _describe command names\n"
                         "}\n\n"
                         "_cook() {\n"
                         "    local curcontext=$curcontext state state_descr line\n"
                         "    local -A opt_args\n"
                         "    local -a own common=(");
    add_options(out, common_options, arena);
    buffer_add_text(out, ")\n"
                         "    _arguments -C -A '-*' $common '--version[print the version]' \\\n"
                         "        '1:command:_cook_commands' '*::word:->rest' && return\n"
                         "    [[ $state == rest ]] || return\n"
                         "    case $words[1] in\n"
                         "    help) own=('1:command:_cook_commands') ;;\n");
    for (const struct command *const *command = commands; *command; command++)
        add_command(out, *command, arena);
    buffer_add_text(out, "    esac\n"
                         "    _arguments $common $own\n"
                         "}\n\n"
                         "# It works both from $fpath and when it is sourced.\n"
                         "if [[ $funcstack[1] == _cook ]]; then\n"
                         "    _cook \"$@\"\n"
                         "else\n"
                         "    compdef _cook cook\n"
                         "fi\n");
}
