/* Text that an editor may have saved as "Unicode". */
#pragma once

#include "base/arena.h"

/* Without its byte order mark, and as UTF-8 if it was sound UTF-16. Other bytes stay as they are.
 * A NUL follows the result. */
struct bytes utf8_from_saved(struct arena *arena, struct bytes text);
