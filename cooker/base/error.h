/* Why an operation failed, in words for the user: the place, the cause and the way out. */
#pragma once

#include "base/bytes.h"

struct error {
    char message[1024];
};

/* `error` may be NULL, and an argument may be `error->message` itself. */
void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Sets the message and is false, for `return FAIL(error, "…");`. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
