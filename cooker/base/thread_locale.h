/* For libraries that convert names to and from "the locale's" encoding. */
#pragma once

#include <stdbool.h>

/* Makes that encoding UTF-8 on the calling thread, or puts it back. The user's locale plays no
 * part either way. */
void thread_locale_use_utf8(bool on);
