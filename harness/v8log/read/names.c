#include "v8log/read/names.h"

#include "v8log/read/escapes.h"

enum {
    SPACES_TRIED_MAX = 32 /* so that a name made of spaces takes linear time */
};

static bool cut_number(struct span *text, int32_t *number)
{
    struct span digits;

    return cut_last(text, ':', &digits) && take_int32(&digits, number) && digits.at == digits.end;
}

bool names_cut_place(struct span *text, int32_t *line, int32_t *column)
{
    struct span rest = *text;
    int32_t found_line, found_column;

    if (!cut_number(&rest, &found_column) || !cut_number(&rest, &found_line))
        return false;
    *text = rest;
    *line = found_line > 0 ? found_line : 0;
    *column = found_column > 0 ? found_column : 0;
    return true;
}

/* As /a.js, node:fs, file:///a.js and C:\a.js do. */
static bool looks_like_url(const char *text)
{
    size_t word = strcspn(text, " :");

    return *text == '/' || (word > 0 && text[word] == ':' && text[word + 1] != ' ');
}

/* Returns the space before the URL, or NULL. A script's top level is anonymous and is logged before
 * its functions, so their URL is known by then; the rest is for scripts from a snapshot or a cache.
 * A name may begin and end with spaces, and a script may have no URL. */
static char *find_divide(char *text, const struct scripts *scripts)
{
    char *likely = NULL, *space = strchr(text, ' '), *last = strrchr(text, ' ');

    for (int i = 0; space && i < SPACES_TRIED_MAX; i++, space = strchr(space + 1, ' ')) {
        if (scripts_know(scripts, space + 1))
            return space;
        if (!likely && (space == text || looks_like_url(space + 1)))
            likely = space;
    }
    return likely && last[1] && !scripts_know(scripts, last + 1) ? likely : last;
}

void names_read(struct prof_function *function, struct span text, bool escaped,
                struct scripts *scripts, struct sim_text *buffer)
{
    bool placed = function->kind == PROF_FUNCTION &&
                  names_cut_place(&text, &function->line, &function->column);
    const char *name = escaped ? unescape(buffer, text) : as_it_is(buffer, text);
    char *space = placed && *name ? find_divide(buffer->items, scripts) : NULL;

    if (space) {
        *space = '\0';
        function->script_id = scripts_number(scripts, space + 1);
    }
    function->script = scripts_url(scripts, function->script_id);
    function->name = *name ? name : "(anonymous)";
}
