#include "sim/source.h"

#include <inttypes.h>
#include <string.h>

enum {
    SHOWN_CHARACTERS = 120, /* of a source line */
    SHOWN_BEFORE = 80,      /* how many of them may precede the place */
    MESSAGE_CHARACTERS = 600,
    LONGEST_BREAK = 3,
};

/* Returns the length of the line break that begins the text, or 0. These are the breaks that
 * libyaml counts. */
static size_t break_length(const char *text)
{
    switch (*text) {
    case '\n':
        return 1;
    case '\r':
        return text[1] == '\n' ? 2 : 1;
    case '\xc2':
        return text[1] == '\x85' ? 2 : 0;
    case '\xe2':
        return text[1] == '\x80' && (text[2] == '\xa8' || text[2] == '\xa9') ? 3 : 0;
    default:
        return 0;
    }
}

/* A byte that is not UTF-8 counts as one character. */
static size_t character_length(const char *text)
{
    uint32_t code;
    size_t length = sim_utf8_read(text, &code);

    return length ? length : 1;
}

static bool ends_line(const struct sim_source *source, size_t offset)
{
    return offset >= source->size || break_length(source->text + offset);
}

bool sim_source_begins_line(const struct sim_source *source, size_t offset)
{
    for (size_t length = 1; length <= LONGEST_BREAK && length <= offset; length++)
        if (break_length(source->text + offset - length) == length)
            return true;
    return offset == 0;
}

size_t sim_source_offset(const struct sim_source *source, struct sim_place place)
{
    struct sim_place at = source->passed;
    size_t offset = source->passed_bytes;

    if (!at.line || place.line < at.line || (place.line == at.line && place.column < at.column)) {
        at = (struct sim_place){1, 1, 0};
        offset = 0;
    }
    while (at.line < place.line && offset < source->size) {
        size_t length = break_length(source->text + offset);

        at.line += length > 0;
        at.column = 1;
        offset += length ? length : 1;
    }
    for (; at.column < place.column && !ends_line(source, offset); at.column++)
        offset += character_length(source->text + offset);
    return offset;
}

/* Where the excerpt of a message about this place begins. */
static struct sim_place excerpt_start(struct sim_place place)
{
    return (struct sim_place){place.line,
                              place.column > SHOWN_CHARACTERS ? place.column - SHOWN_BEFORE : 1, 0};
}

void sim_source_seek(struct sim_source *source, struct sim_place place)
{
    source->passed_bytes = sim_source_offset(source, excerpt_start(place));
    source->passed = excerpt_start(place);
}

struct sim_place sim_source_place(const struct sim_source *source, size_t offset)
{
    struct sim_place place = {1, 1, 1};

    for (size_t at = 0; at < offset && at < source->size;) {
        size_t length = break_length(source->text + at);

        place.line += length > 0;
        place.column = length ? 1 : place.column + 1;
        at += length ? length : character_length(source->text + at);
    }
    return place;
}

/* Adds one character, escaped if need be, and returns how many columns that took. */
static size_t add_character(struct sim_text *out, const char *text)
{
    char character[5] = {0};
    size_t before = out->count;
    uint32_t code;
    size_t length = sim_utf8_read(text, &code);

    memcpy(character, text, length);
    if (*character)
        sim_text_add_printable(out, character);
    else
        sim_text_printf(out, "\\x%02x", (unsigned char)*text);
    return out->count - before == length ? 1 : out->count - before;
}

static void add_message(struct sim_text *out, const char *text)
{
    for (int shown = 0; *text && shown < MESSAGE_CHARACTERS; shown++) {
        add_character(out, text);
        text += character_length(text);
    }
    sim_text_add(out, *text ? "...\n" : "\n");
}

static void add_excerpt(struct sim_text *out, const struct sim_source *source,
                        struct sim_place place)
{
    uint32_t first = excerpt_start(place).column;
    size_t offset = sim_source_offset(source, excerpt_start(place));
    size_t indent = first > 1 ? 3 : 0, width = 0, before = out->count;

    sim_text_printf(out, "%5" PRIu32, place.line);
    int margin = (int)(out->count - before);
    sim_text_add(out, first > 1 ? " | ..." : " | ");

    for (uint32_t column = first; column < first + SHOWN_CHARACTERS && !ends_line(source, offset);
         column++) {
        size_t columns = add_character(out, source->text + offset);

        if (column < place.column)
            indent += columns;
        else if (column - place.column < place.width)
            width += columns;
        offset += character_length(source->text + offset);
    }
    sim_text_printf(out, "%s\n%*s | %*s^", ends_line(source, offset) ? "" : "...", margin, "",
                    (int)indent, "");
    for (; width > 1; width--)
        sim_text_add(out, "~");
    sim_text_add(out, "\n");
}

static void add_position(struct sim_text *out, const struct sim_source *source,
                         struct sim_place place)
{
    if (place.line == 0 && place.column > 0) {
        sim_text_add(out, "--set ");
        sim_text_add_printable(out, source->settings[place.column - 1]);
        return;
    }
    sim_text_add_printable(out, source->path);
    if (place.line > 0)
        sim_text_printf(out, ":%" PRIu32 ":%" PRIu32, place.line, place.column);
}

void sim_source_error(struct sim_text *out, const struct sim_source *source, struct sim_place place,
                      const char *format, ...)
{
    SIM_AUTO struct sim_text message = {0};

    SIM_TEXT_PRINT_ARGUMENTS(&message, format);

    add_position(out, source, place);
    sim_text_add(out, ": error: ");
    add_message(out, sim_text_string(&message));
    if (place.line > 0)
        add_excerpt(out, source, place);
}
