/* --help, made from the table of commands. */
#pragma once

#include "cli/command.h"

#include <stdio.h>

void print_overview(FILE *stream);
void print_command_help(const struct command *command);
