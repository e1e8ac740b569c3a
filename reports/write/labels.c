#include "write/labels.h"

struct report_labels report_tags(const struct report_profile *profile)
{
    return (struct report_labels){"tag", profile->tag_hits,
                                  sizeof profile->tag_hits / sizeof(uint64_t), profile->tag_names,
                                  profile->tag_name_count};
}

struct report_labels report_states(const struct report_profile *profile)
{
    return (struct report_labels){"state", profile->state_hits,
                                  sizeof profile->state_hits / sizeof(uint64_t),
                                  profile->state_names, profile->state_name_count};
}

const char *report_label_name(const struct report_labels *labels, size_t label)
{
    return labels->names && label < labels->name_count ? labels->names[label] : NULL;
}

bool report_labels_vary(const struct report_labels *labels)
{
    for (size_t label = 1; label < labels->count; label++)
        if (labels->hits[label])
            return true;
    return false;
}

void report_write_label(FILE *out, const struct report_labels *labels, size_t label)
{
    const char *name = report_label_name(labels, label);

    fprintf(out, "%s ", labels->kind);
    if (name)
        report_write_quoted(out, name);
    else
        fprintf(out, "%zu", label);
}
