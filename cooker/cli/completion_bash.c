/* The script is a fixed driver around three functions that hold the table. */
#include "cli/completion.h"

static const char *const kind_names[WORD_KIND_COUNT] = {
    [WORD_OTHER] = "other", [WORD_FILE] = "file",     [WORD_FOLDER] = "folder",
    [WORD_MAP] = "map",     [WORD_CHOICE] = "choice",
};

/* Map names go through printf %q and never through compgen -W, which would run what is in them. */
static const char driver[] =
    "_cook() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} command='' kind='' choices='' word i\n"
    "    for ((i = 1; i < COMP_CWORD; i++)); do\n"
    "        word=${COMP_WORDS[i]}\n"
    "        if [[ -n $kind ]]; then\n"
    "            [[ $word == = ]] || kind=''\n"
    "        elif [[ $word == -* ]]; then\n"
    "            _cook_value \"$command\" \"$word\"\n"
    "        elif [[ -z $command ]]; then\n"
    "            command=$word\n"
    "        fi\n"
    "    done\n"
    "    [[ $current != = ]] || current=''\n"
    "    if [[ -z $kind && $current == -* ]]; then\n"
    "        _cook_options \"$command\"\n"
    "    elif [[ -z $kind ]]; then\n"
    "        _cook_argument \"$command\"\n"
    "    fi\n"
    "    COMPREPLY=()\n"
    "    case $kind in\n"
    "    choice) mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$current\") ;;\n"
    "    file) compopt -o default 2>/dev/null ;;\n"
    "    folder) compopt -o dirnames 2>/dev/null ;;\n"
    "    map)\n"
    "        while IFS= read -r word; do\n"
    "            printf -v word %q \"$word\"\n"
    "            [[ $word != \"$current\"* ]] || COMPREPLY+=(\"$word\")\n"
    "        done < <(" LIST_MAPS_COMMAND ")\n"
    "        ;;\n"
    "    esac\n"
    "    return 0\n"
    "}\n\n"
    "complete -F _cook cook\n";

static void add_case(struct buffer *out, const char *pattern, struct word word)
{
    buffer_printf(out, "    %s) kind=%s choices='%s' ;;\n", pattern, kind_names[word.kind],
                  word.choices);
}

static void add_values(struct buffer *out, const char *command, const struct option *option,
                       struct arena *arena)
{
    for (; option && option->name; option++) {
        if (!option->value)
            continue;
        const char *short_form =
            option->letter ? arena_printf(arena, " | %s:-%c", command, option->letter) : "";
        add_case(out, arena_printf(arena, "%s:%s%s", command, option->name, short_form),
                 option_word(option, arena));
    }
}

static void add_names(struct buffer *out, const struct option *option)
{
    for (; option && option->name; option++)
        buffer_printf(out, " %s", option->name);
}

void completion_bash(struct buffer *out, struct arena *arena)
{
    const struct command *const *command;
    buffer_add_text(out, "# shellcheck shell=bash\n# Made by `cook completion bash`.\n\n"
                         "_cook_value() {\n    case $1:$2 in\n");
    for (command = commands; *command; command++)
        add_values(out, (*command)->name, (*command)->options, arena);
    add_values(out, "*", common_options, arena);

    buffer_add_text(out, "    esac\n}\n\n_cook_options() {\n    kind=choice choices='");
    add_names(out, common_options);
    buffer_add_text(out, "'\n    case $1 in\n    '') choices+=' --version' ;;\n");
    for (command = commands; *command; command++) {
        buffer_printf(out, "    %s) choices+='", (*command)->name);
        add_names(out, (*command)->options);
        buffer_add_text(out, "' ;;\n");
    }

    buffer_add_text(out, "    esac\n}\n\n_cook_argument() {\n    case $1 in\n"
                         "    '' | help) kind=choice choices='help");
    for (command = commands; *command; command++)
        buffer_printf(out, " %s", (*command)->name);
    buffer_add_text(out, "' ;;\n");
    for (command = commands; *command; command++)
        add_case(out, (*command)->name, argument_word(*command, arena));
    buffer_printf(out, "    esac\n}\n\n%s", driver);
}
