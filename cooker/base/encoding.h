/* Turning UTF-16, or text in a legacy code page, into UTF-8. */
#pragma once

#include "base/arena.h"

/* Whether iconv knows the name. */
bool encoding_is_known(const char *encoding);

/* "UTF-8" if `text` is that. Otherwise the code page of the language that `path` names, as in
 * mob_names_tr.txt or locale/turkey/, or failing that the likeliest for the bytes. */
const char *encoding_guess(struct bytes text, const char *path);

/* NUL-terminated. A byte that the encoding lacks becomes U+FFFD, and is counted in `*replaced`
 * unless that is NULL. An unknown encoding has only ASCII. */
struct bytes encoding_to_utf8(struct arena *arena, struct bytes text, const char *encoding,
                              size_t *replaced);

#define UTF8_MARK "\xEF\xBB\xBF"

/* "UTF-16LE" or "UTF-16BE" if `text` starts with that byte order mark, or with two ASCII characters
 * in that form. Otherwise NULL. */
const char *encoding_utf16(struct bytes text);

/* Text that an editor may have saved as "Unicode": without its byte order mark, and as UTF-8 if it
 * was sound UTF-16. Other bytes stay as they are. A NUL follows the result. */
struct bytes utf8_from_saved(struct arena *arena, struct bytes text);
