#include "profreport.h"

#include "report/write.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool write_text(FILE *out, const struct report_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        if ((i > 0 && fputc('\n', out) == EOF) || !report_write_text(out, set->profiles[i], NULL))
            return false;
    return true;
}

static bool (*const writers[])(FILE *out, const struct report_set *set) = {
    [PROFREPORT_TEXT] = write_text,
    [PROFREPORT_FOLDED] = report_write_folded_set,
    [PROFREPORT_CPUPROFILE] = report_write_cpuprofile,
    [PROFREPORT_PPROF] = report_write_pprof,
};

static int convert_and_write(FILE *out, const struct profreport_input *inputs, size_t count,
                             const struct profreport_options *options,
                             struct report_profile **profiles)
{
    struct report_set set = {.profiles = (const struct report_profile *const *)profiles,
                             .count = count,
                             .cpu_time = count > 0};

    for (size_t i = 0; i < count; i++) {
        const struct prof_profile_info *info = prof_profile_info(inputs[i].profile);

        profiles[i] = report_profile_of_core(info->title, inputs[i].isolate, inputs[i].profile);
        if (!profiles[i] || profiles[i]->failed || !report_profile_show_losses(&profiles[i]))
            return ENOMEM;
        profiles[i]->tag_names = options->tag_names;
        profiles[i]->tag_name_count = options->tag_name_count;
        profiles[i]->state_names = options->state_names;
        profiles[i]->state_name_count = options->state_name_count;
        set.cpu_time &= info->cpu_time;
        set.under_titles |= strcmp(info->title, profiles[0]->title) != 0;
    }
    errno = 0;
    if (writers[options->format](out, &set))
        return 0;
    if (!ferror(out))
        return ENOMEM;
    return errno ? errno : EIO;
}

int profreport_write(FILE *out, const struct profreport_input *inputs, size_t count,
                     const struct profreport_options *options)
{
    static const struct profreport_options defaults;

    if (!options)
        options = &defaults;
    if (!out || (size_t)options->format >= sizeof writers / sizeof *writers)
        return EINVAL;
    for (size_t i = 0; i < count; i++)
        if (!inputs || !inputs[i].profile)
            return EINVAL;

    struct report_profile **profiles = calloc(count + 1, sizeof(struct report_profile *));
    if (!profiles)
        return ENOMEM;

    int error = convert_and_write(out, inputs, count, options, profiles);
    for (size_t i = 0; i < count; i++)
        report_profile_free(profiles[i]);
    free(profiles);
    return error;
}
