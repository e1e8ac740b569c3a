/* The formats that reports/ writes, for other people's tools to read. */
#include "report/write.h"
#include "views/formats.h"

static bool write_set(FILE *out, const struct showing *showing,
                      bool (*write)(FILE *out, const struct report_set *set))
{
    SIM_AUTO SIM_ARRAY(const struct report_profile *) shown = {0};

    SIM_EACH (profile, *showing->profiles)
        if (sim_names_find(&showing->titles, profile->sampled->title) != SIM_NO_NAME)
            *SIM_PUSH(shown) = profile->sampled;

    return write(out, &(struct report_set){shown.items, shown.count, showing->titles.count > 1,
                                           showing->result && showing->result->cpu_time});
}

static bool write_folded(FILE *out, const struct showing *showing)
{
    return write_set(out, showing, report_write_folded_set);
}

static bool write_cpuprofile(FILE *out, const struct showing *showing)
{
    return write_set(out, showing, report_write_cpuprofile);
}

static bool write_pprof(FILE *out, const struct showing *showing)
{
    return write_set(out, showing, report_write_pprof);
}

const struct view folded_view = {"folded", {".folded", ".collapsed"}, .write = write_folded};
const struct view cpuprofile_view = {
    "cpuprofile", {".cpuprofile"}, .lists_samples = true, .write = write_cpuprofile};
const struct view pprof_view = {
    "pprof", {".pprof", ".pb.gz", ".pprof.gz"}, .binary = true, .write = write_pprof};
