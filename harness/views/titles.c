#include "views/titles.h"

#include "workers/program.h"

struct sim_names titles_of(const run_profile_list *profiles)
{
    struct sim_names titles = {0};

    SIM_EACH (profile, *profiles)
        sim_names_add(&titles, profile->sampled->title);
    return titles;
}

bool titles_select(const run_profile_list *profiles, const char *title, struct sim_names *titles,
                   const char *path, struct sim_text *errors)
{
    SIM_AUTO struct sim_text message = {0};

    *titles = titles_of(profiles);
    if (!title)
        return true;

    bool found = sim_names_find(titles, title) != SIM_NO_NAME;

    if (!found) {
        sim_text_add_unknown(&message, "profile", title, titles->items, titles->count);
        file_error(errors, path, "%s", message.items);
    }
    sim_names_free(titles);
    *titles = (struct sim_names){0};
    sim_names_add(titles, title);
    return found;
}

run_profile_list *titles_group(const run_profile_list *profiles, const struct sim_names *titles)
{
    run_profile_list *groups = sim_alloc(titles->count, sizeof *groups);

    SIM_EACH (profile, *profiles) {
        size_t index = sim_names_find(titles, profile->sampled->title);

        if (index != SIM_NO_NAME)
            *SIM_PUSH(groups[index]) = *profile;
    }
    return groups;
}

void titles_free_groups(run_profile_list *groups, const struct sim_names *titles)
{
    for (size_t i = 0; i < titles->count; i++)
        free(groups[i].items);
    free(groups);
}

struct run_profile titles_sum(const run_profile_list *profiles, const char *title,
                              bool under_titles)
{
    SIM_AUTO SIM_ARRAY(const struct report_profile *) sampled = {0}, truths = {0};

    SIM_EACH (profile, *profiles) {
        if (title && strcmp(title, profile->sampled->title) != 0)
            continue;
        *SIM_PUSH(sampled) = profile->sampled;
        if (profile->truth)
            *SIM_PUSH(truths) = profile->truth;
    }

    const char *name = title ? title : "";
    struct run_profile sum = {.sampled = sim_allocated(report_profile_sum(
                                  name, sampled.items, sampled.count, under_titles))};

    if (truths.count == sampled.count)
        sum.truth =
            sim_allocated(report_profile_sum(name, truths.items, truths.count, under_titles));
    return sum;
}

void titles_free_sum(struct run_profile *sum)
{
    report_profile_free(sum->sampled);
    report_profile_free(sum->truth);
}
