#include "cli/titles.h"

#include "cli/program.h"

#include <string.h>
#include <unistd.h>

struct sim_names titles_of(const struct run_result *result)
{
    struct sim_names titles = {0};

    SIM_EACH (profile, result->profiles)
        sim_names_add(&titles, profile->sampled->title);
    return titles;
}

struct run_profile titles_sum(const struct run_result *result, const char *title, bool under_titles)
{
    SIM_ARRAY(const struct report_profile *) sampled = {0}, truths = {0};

    SIM_EACH (profile, result->profiles) {
        if (title && strcmp(title, profile->sampled->title) != 0)
            continue;
        *SIM_PUSH(sampled) = profile->sampled;
        *SIM_PUSH(truths) = profile->truth;
    }

    const char *name = title ? title : "";
    struct run_profile sum = {
        .sampled = report_profile_sum(name, sampled.items, sampled.count, under_titles),
        .truth = report_profile_sum(name, truths.items, truths.count, under_titles),
    };
    if (!sum.sampled || !sum.truth)
        _exit((int)program_error("out of memory"));
    free(sampled.items);
    free(truths.items);
    return sum;
}

void titles_free_sum(struct run_profile *sum)
{
    report_profile_free(sum->sampled);
    report_profile_free(sum->truth);
}
