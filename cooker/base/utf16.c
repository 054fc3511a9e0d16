#include "base/utf16.h"

#include <iconv.h>

#define MARK 0xFEFF
#define SWAPPED_MARK 0xFFFE

/* Without a mark, the zero byte of a first character in ASCII gives the order away. */
static const char *byte_order(struct bytes text)
{
    if (text.size < 2)
        return NULL;
    uint16_t first = load_le16(text.data);
    if (first == MARK || (text.data[0] && !text.data[1]))
        return "UTF-16LE";
    return first == SWAPPED_MARK || (!text.data[0] && text.data[1]) ? "UTF-16BE" : NULL;
}

static struct bytes convert(struct arena *arena, struct bytes text, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return text;
    size_t capacity = text.size / 2 * 3;
    char *converted = arena_alloc_raw(arena, capacity);
    char *from = (char *)text.data; /* iconv does not write to it */
    char *to = converted;
    size_t left = text.size;
    size_t room = capacity;
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    return left ? text : bytes_of(converted, capacity - room);
}

struct bytes utf8_from_saved(struct arena *arena, struct bytes text)
{
    static const uint8_t utf8_mark[] = {0xEF, 0xBB, 0xBF};
    const char *encoding = byte_order(text);
    if (encoding)
        text = convert(arena, text, encoding);
    while (text.size >= sizeof utf8_mark && memcmp(text.data, utf8_mark, sizeof utf8_mark) == 0)
        text = bytes_of(text.data + sizeof utf8_mark, text.size - sizeof utf8_mark);
    return arena_copy(arena, text);
}
