/* The man page, made from the table of commands. */
#include "cli/command.h"

#include <stdio.h>

static const char opening[] =
    ".TH COOK 1 \"\" \"cook " COOK_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "cook \\- asset cooker for Metin2-family maps\n"
    ".SH SYNOPSIS\n"
    ".B cook\n"
    "\\fICOMMAND\\fR [\\fIARGUMENT\\fR...] [\\fIOPTION\\fR...]\n"
    ".br\n"
    ".B cook \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "cook turns a game's legacy client and server map files into one cooked file for each\n"
    "map, a world and a pack, and validates them.\n"
    "The same sources always give the same bytes, and only what changed is cooked again.\n"
    "Whatever is repaired, doubted or left behind is reported as a finding.\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone.\n"
    ".TP\n.B 1\nThe data failed.\n"
    ".TP\n.B 2\nWrong usage, or a wrong manifest.\n"
    ".TP\n.B 130\nInterrupted.\n"
    ".SH FILES\n"
    ".TP\n.I cook.json\nThe manifest, which names the sources.\n"
    ".TP\n.I out/\nThe default output folder, beside the manifest.\n"
    ".SH EXAMPLES\n"
    ".nf\n"
    "cook sample demo && cd demo\n"
    "cook all\n"
    "cook publish \\-\\-to release\n"
    ".fi\n"
    ".SH SEE ALSO\n"
    "The full manual is in\n.I share/doc/cook\nunder the installation's prefix.\n";

/* Keeps `text` from being read as roff, or typeset into characters that a shell would not take. */
static void add_text(struct buffer *out, const char *text)
{
    static const char special[] = "\\-'`\"";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(dq"};
    for (const char *at = text; *at; at++) {
        const char *found = strchr(special, *at);
        bool starts_line = out->data[out->size - 1] == '\n';
        if (*at == '\n' && starts_line)
            buffer_add_text(out, ".PP\n");
        else if (*at == '.' && starts_line)
            buffer_add_text(out, "\\&.");
        else if (found)
            buffer_add_text(out, escapes[found - special]);
        else
            buffer_add(out, at, 1);
    }
}

static void end_line(struct buffer *out)
{
    if (out->data[out->size - 1] != '\n')
        buffer_add_text(out, "\n");
}

static void add_options(struct buffer *out, const struct option *option)
{
    for (; option && option->name; option++) {
        buffer_add_text(out, ".TP\n");
        if (option->letter)
            buffer_printf(out, "\\fB\\-%c\\fR, ", option->letter);
        buffer_add_text(out, "\\fB");
        add_text(out, option->name);
        if (option->value) {
            buffer_add_text(out, " \\fI");
            add_text(out, option->value);
        }
        buffer_add_text(out, "\\fR\n");
        add_text(out, option->help);
        end_line(out);
    }
}

static void add_command(struct buffer *out, const struct command *command)
{
    buffer_printf(out, ".SS cook %s%s", command->name, *command->synopsis ? " " : "");
    add_text(out, command->synopsis);
    buffer_printf(out, "\n%c", command->summary[0] - 'a' + 'A');
    add_text(out, command->summary + 1);
    buffer_add_text(out, ".\n");
    add_text(out, command->details ? command->details : "");
    end_line(out);
    add_options(out, command->options);
}

static enum exit_status run(struct invocation *invocation)
{
    struct buffer page = {0};
    buffer_printf(&page, "%s.SH COMMANDS\n", opening);
    for (enum command_group group = 0; group < GROUP_COUNT; group++)
        for (const struct command *const *command = commands; *command; command++)
            if ((*command)->group == group)
                add_command(&page, *command);
    buffer_add_text(&page, ".SH COMMON OPTIONS\n");
    add_options(&page, common_options);
    buffer_add_text(&page, closing);
    if (invocation->json)
        cJSON_AddStringToObject(invocation->json, "manual", buffer_text(&page));
    else
        fputs(buffer_text(&page), stdout);
    buffer_free(&page);
    return EXIT_DONE;
}

const struct command command_manual = {
    .name = "manual",
    .group = GROUP_SHELL,
    .synopsis = "",
    .summary = "print the man page, in roff",
    .details = "To read it without installing it: cook manual | man -l -",
    .run = run,
};
