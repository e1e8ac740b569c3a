/* The core, which is told that this whole program is one managed function. */
#include "profcore.h"
#include "real.h"

#include <err.h>

#define NS_PER_S UINT64_C(1000000000)

/* The linker's bounds of the program's code. */
extern const char text_start[] __asm__("__executable_start"), etext[];

const unsigned real_outside_frames = 0;

static struct prof_isolate *isolate;
static struct prof_thread *thread;
static struct real_totals totals;

static void check(enum prof_error error)
{
    if (error)
        errx(1, "%s", prof_error_text(error));
}

static void count_sample(void *data, const struct prof_sample *sample)
{
    (void)data;
    totals.samples += sample->depth > 0;
    totals.frames += sample->depth;
}

void real_start(struct real_frames *frames, unsigned rate_hz)
{
    struct prof_options options = {.layout = {.return_address = sizeof(uintptr_t)},
                                   .interval_ns = rate_hz ? NS_PER_S / rate_hz : 60 * NS_PER_S,
                                   .on_sample = count_sample};
    struct prof_thread_fields fields = {.entry_fp = &frames->entry_fp, .exit_fp = &frames->exit_fp};
    struct prof_code code = {.start = (uintptr_t)text_start,
                             .size = (uintptr_t)etext - (uintptr_t)text_start,
                             .function = {.name = "descend"}};

    totals = (struct real_totals){0};
    check(prof_isolate_create(&options, &isolate));
    check(prof_thread_attach(isolate, &fields, &thread));
    check(prof_code_created(isolate, &code));
    check(prof_profile_start(isolate, "bench", NULL));
}

void real_drain(void)
{
    prof_isolate_flush(isolate);
}

struct real_totals real_stop(void)
{
    struct prof_profile *profile;

    check(prof_profile_stop(isolate, "bench", &profile));
    prof_profile_free(profile);
    prof_thread_detach(thread);
    prof_isolate_destroy(isolate);
    return totals;
}
