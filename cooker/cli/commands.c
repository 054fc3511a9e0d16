#include "cli/command.h"

#define COMMAND(name) extern const struct command command_##name;
#include "command_list.inc"
#undef COMMAND

#define COMMAND(name) &command_##name,
const struct command *const commands[] = {
#include "command_list.inc"
    NULL,
};
