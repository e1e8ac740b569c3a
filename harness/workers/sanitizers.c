#include "workers/sanitizers.h"

#include "sim/os.h"

#include <unistd.h>

/* Null unless a sanitizer is linked. */
void __sanitizer_set_death_callback(void (*callback)(void)) __attribute__((weak));

static bool skips_reports;

bool sanitizers_are_linked(void)
{
    return __sanitizer_set_death_callback != NULL;
}

void sanitizers_on_death(void (*callback)(void))
{
    if (sanitizers_are_linked())
        __sanitizer_set_death_callback(callback);
}

void sanitizers_skip_reports(void)
{
    skips_reports = true;
}

/* ---- What the sanitizers ask a program ---- */

#pragma GCC visibility push(default)
const char *__tsan_default_options(void);
const char *__ubsan_default_options(void);
void __asan_on_error(void);
#pragma GCC visibility pop

/* The first report ends the run, as a check that fails would. */
const char *__tsan_default_options(void)
{
    return "halt_on_error=1 exitcode=1";
}

#ifndef __clang__
/* gcc's UndefinedBehaviorSanitizer is a library of its own, which knows no death callback of ours.
 */
const char *__ubsan_default_options(void)
{
    return "abort_on_error=1";
}
#endif

void __asan_on_error(void)
{
    if (skips_reports)
        _exit(1);
    sim_os_show_real_callers();
}
