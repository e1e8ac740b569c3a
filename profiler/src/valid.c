#include "valid.h"

#include <pthread.h>

/* A key costs nothing until a call is refused, whereas a thread-local variable costs every thread.
 */
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static bool has_key;

static void create_key(void)
{
    has_key = pthread_key_create(&key, NULL) == 0;
}

void prof_note_not_valid(const char *message)
{
    pthread_once(&once, create_key);
    if (has_key)
        pthread_setspecific(key, message);
}

const char *prof_invalid_text(void)
{
    pthread_once(&once, create_key);

    const char *message = has_key ? pthread_getspecific(key) : NULL;
    return message ? message : prof_error_text(PROF_INVALID);
}
