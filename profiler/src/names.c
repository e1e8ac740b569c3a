/* The words for the header's lists. */
#include "counters.h"

#define TEXT(name, text) [name] = (text),

const char *prof_counter_name(enum prof_counter counter)
{
    static const char *const names[] = {PROF_COUNTERS(TEXT)};

    return (unsigned)counter < PROF_COUNTER_COUNT ? names[counter] : NULL;
}

const char *prof_error_text(enum prof_error error)
{
    static const char *const texts[] = {PROF_ERRORS(TEXT)};

    return (unsigned)error < sizeof texts / sizeof texts[0] ? texts[error] : "unknown error";
}
