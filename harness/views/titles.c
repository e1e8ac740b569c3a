#include "views/titles.h"

#include "cli/program.h"

#include <string.h>
#include <unistd.h>

struct sim_names titles_of(const run_profile_list *profiles)
{
    struct sim_names titles = {0};

    SIM_EACH (profile, *profiles)
        sim_names_add(&titles, profile->sampled->title);
    return titles;
}

bool titles_include(const struct sim_names *titles, const char *title)
{
    struct sim_text error = {0};

    if (!title || sim_names_find(titles, title) != SIM_NO_NAME)
        return true;
    sim_text_add_unknown(&error, "profile", title, titles->items, titles->count);
    program_error("%s", sim_text_string(&error));
    sim_text_free(&error);
    return false;
}

struct run_profile titles_sum(const run_profile_list *profiles, const char *title,
                              bool under_titles)
{
    SIM_ARRAY(const struct report_profile *) sampled = {0}, truths = {0};

    SIM_EACH (profile, *profiles) {
        if (title && strcmp(title, profile->sampled->title) != 0)
            continue;
        *SIM_PUSH(sampled) = profile->sampled;
        if (profile->truth)
            *SIM_PUSH(truths) = profile->truth;
    }

    bool has_truth = truths.count == sampled.count;
    const char *name = title ? title : "";
    struct run_profile sum = {
        .sampled = report_profile_sum(name, sampled.items, sampled.count, under_titles),
        .truth =
            has_truth ? report_profile_sum(name, truths.items, truths.count, under_titles) : NULL,
    };
    if (!sum.sampled || (has_truth && !sum.truth))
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
