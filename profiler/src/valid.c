#include "valid.h"

static _Thread_local const char *latest_message;

void prof_note_not_valid(const char *message)
{
    latest_message = message;
}

const char *prof_invalid_text(void)
{
    return latest_message ? latest_message : prof_error_text(PROF_INVALID);
}
