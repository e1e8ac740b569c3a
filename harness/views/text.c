#include "report/write.h"
#include "views/formats.h"
#include "views/titles.h"

#include <inttypes.h>
#include <string.h>

static void write_verdicts(FILE *out, const struct run_result *result)
{
    fputs("verdicts:", out);
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        fprintf(out, "%s %" PRIu64 " %s", i ? "," : "", result->verdicts.all[i], verdict_names[i]);
    fputs("\n", out);
}

static void write_delays(FILE *out, const struct delays *delays)
{
    if (delays->samples > 0)
        fprintf(out,
                "bias: %" PRIu64 " of %" PRIu64
                " deferred samples have left the stack of their tick; "
                "delay %s on average, %s at most\n",
                delays->displaced, delays->samples,
                sim_duration(delays->total_ns / delays->samples).text,
                sim_duration(delays->max_ns).text);
}

static void write_counters(FILE *out, const run_counter_list *counters)
{
    int width = 0;

    SIM_EACH (counter, *counters)
        if (counter->count && (int)strlen(counter->name) > width)
            width = (int)strlen(counter->name);
    if (width > 0)
        fputs("counters:\n", out);
    SIM_EACH (counter, *counters)
        if (counter->count)
            fprintf(out, "  %-*s  %" PRIu64 "\n", width, counter->name, counter->count);
}

static bool write_text(FILE *out, const struct showing *showing)
{
    bool written = true;

    if (showing->titles.count == 0)
        fputs("No profile was started.\n\n", out);
    for (size_t i = 0; written && i < showing->titles.count; i++) {
        struct run_profile sum = titles_sum(&showing->by_title[i], showing->titles.items[i], false);

        written = report_write_text(out, sum.sampled, sum.truth);
        fputs("\n", out);
        titles_free_sum(&sum);
    }
    write_delays(out, &showing->result->delays);
    if (showing->subject)
        write_verdicts(out, showing->result);
    write_counters(out, &showing->result->counters);
    return written;
}

const struct view text_view = {"text", {".txt"}, .write = write_text};
