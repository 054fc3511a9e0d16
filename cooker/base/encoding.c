#include "base/encoding.h"

#include "base/buffer.h"
#include "base/text.h"

#include <errno.h>
#include <iconv.h>

#define REPLACEMENT "\xEF\xBF\xBD"

/* The words that name a language in the game's file and locale names. */
static const struct {
    const char *encoding;
    const char *words;
} CODE_PAGES[] = {
    {"CP1250", " cz czech hu hungary pl poland ro romania "},
    {"CP1251", " bg bulgaria ru russia "},
    {"CP1252", " br brazil de germany dk denmark en english es spain fr france it italy nl "
               "netherlands pt portugal "},
    {"CP1253", " gr greek "},
    {"CP1254", " tr turkey turkiye "},
    {"CP1256", " ae arabia "},
    {"CP1258", " vn vietnam "},
    {"CP874", " th thailand "},
    {"CP932", " jp japan "},
    {"CP936", " cn china cibn newcibn "},
    {"CP949", " kr korea ymir "},
    {"CP950", " hk hongkong tw taiwan "},
};

static bool is_ascii(uint8_t byte)
{
    return byte > 0 && byte < 0x80;
}

const char *encoding_utf16(struct bytes text)
{
    const uint8_t *at = text.data;
    if (text.size >= 2 && (load_le16(at) == 0xFEFF || load_le16(at) == 0xFFFE))
        return at[0] == 0xFF ? "UTF-16LE" : "UTF-16BE";
    if (text.size >= 4 && is_ascii(at[0]) && at[1] == 0 && is_ascii(at[2]) && at[3] == 0)
        return "UTF-16LE";
    if (text.size >= 4 && at[0] == 0 && is_ascii(at[1]) && at[2] == 0 && is_ascii(at[3]))
        return "UTF-16BE";
    return NULL;
}

static bool open_converter(const char *encoding, iconv_t *out)
{
    /* An empty name would mean the locale's encoding. */
    if (*encoding == '\0')
        return false;
    *out = iconv_open("UTF-8", encoding);
    return (intptr_t)*out != -1;
}

bool encoding_is_known(const char *encoding)
{
    iconv_t converter;
    if (!open_converter(encoding, &converter))
        return false;
    iconv_close(converter);
    return true;
}

/* Converts until the text ends or a byte is refused. A NULL `in` flushes what iconv held back. */
static void convert_run(iconv_t converter, char **in, size_t *left, struct buffer *out)
{
    for (bool full = true; full;) {
        char block[4096];
        char *at = block;
        size_t room = sizeof block;
        full = iconv(converter, in, left, &at, &room) == (size_t)-1 && errno == E2BIG;
        buffer_add(out, block, sizeof block - room);
    }
}

struct bytes encoding_to_utf8(struct arena *arena, struct bytes text, const char *encoding,
                              size_t *replaced)
{
    struct buffer out = {0};
    size_t refused = 0;
    iconv_t converter;
    if (open_converter(encoding, &converter) || open_converter("ASCII", &converter)) {
        char *in = (char *)text.data; /* iconv does not write to it */
        for (size_t left = text.size; left > 0;) {
            convert_run(converter, &in, &left, &out);
            convert_run(converter, NULL, NULL, &out);
            if (left > 0) {
                buffer_add_text(&out, REPLACEMENT);
                refused++;
                in++;
                left--;
            }
        }
        iconv_close(converter);
    }
    if (replaced)
        *replaced = refused;
    return buffer_finish(&out, arena);
}

static bool is_utf8(struct bytes text)
{
    struct arena scratch = {0};
    size_t replaced;
    encoding_to_utf8(&scratch, text, "UTF-8", &replaced);
    arena_free(&scratch);
    return replaced == 0;
}

/* Whether nearly all that is not ASCII is pairs of bytes from the Hangul rows of CP949. */
static bool looks_korean(struct bytes text)
{
    size_t syllables = 0, others = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t lead = text.data[i];
        if (lead >= 0xB0 && lead <= 0xC8 && i + 1 < text.size && text.data[i + 1] >= 0xA1) {
            syllables++;
            i++;
        } else if (lead >= 0x80) {
            others++;
        }
    }
    return syllables > 9 * others;
}

/* The last word of the path that names a language decides. */
static const char *encoding_named_by(const char *path)
{
    struct arena scratch = {0};
    const char *found = NULL;
    for (const char *at = text_lower(&scratch, path); *at;) {
        size_t length = strcspn(at, "/\\_.- ");
        const char *word = arena_printf(&scratch, " %.*s ", (int)length, at);
        for (size_t i = 0; i < COUNT_OF(CODE_PAGES); i++)
            if (strstr(CODE_PAGES[i].words, word))
                found = CODE_PAGES[i].encoding;
        at += length + (at[length] != '\0');
    }
    arena_free(&scratch);
    return found;
}

const char *encoding_guess(struct bytes text, const char *path)
{
    if (is_utf8(text))
        return "UTF-8";
    /* mob_proto.txt keeps its Korean names in every locale. */
    if (looks_korean(text))
        return "CP949";
    const char *named = path ? encoding_named_by(path) : NULL;
    return named ? named : "CP1252";
}

struct bytes utf8_from_saved(struct arena *arena, struct bytes text)
{
    const char *utf16 = encoding_utf16(text);
    size_t replaced = 0;
    struct bytes result = utf16 ? encoding_to_utf8(arena, text, utf16, &replaced) : text;
    if (!utf16 || replaced > 0)
        result = arena_copy(arena, text);
    while (text_starts_with((const char *)result.data, UTF8_MARK))
        result = bytes_of(result.data + strlen(UTF8_MARK), result.size - strlen(UTF8_MARK));
    return result;
}
