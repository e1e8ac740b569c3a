#include "report/write.h"

bool report_write_sum(FILE *out, const struct report_set *set,
                      bool (*write)(FILE *out, const struct report_profile *profile))
{
    if (set->count == 1 && !set->under_titles) /* which spares a copy of its samples */
        return write(out, set->profiles[0]);

    struct report_profile *sum =
        report_profile_sum("", set->profiles, set->count, set->under_titles);
    bool ok = sum && write(out, sum);

    report_profile_free(sum);
    return ok;
}
