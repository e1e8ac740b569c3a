#include "cli/formats.h"

#include "cli/output.h"
#include "cli/titles.h"
#include "report/write.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool format_folded(FILE *out, const struct format_input *input)
{
    const char *only = input->title_count == 1 ? input->titles[0] : NULL;
    struct run_profile sum = titles_sum(input->profiles, only, !only);
    bool written = report_write_folded(out, sum.sampled);

    titles_free_sum(&sum);
    return written;
}

/* The first is the default. */
static const struct format formats[] = {
    {"text", {".txt"}, .write = format_text},
    {"folded", {".folded", ".collapsed"}, .write = format_folded},
    {"json", {".json"}, .write = format_json},
    {"html",
     {".html", ".htm"},
     .lists_samples = true,
     .watcher = &format_html_watcher,
     .write = format_html},
    {"v8log", {".log"}, .needs_run = true, .watcher = &format_v8log_watcher, .write = format_v8log},
};

const char *format_name(size_t index)
{
    return index < SIM_COUNT(formats) ? formats[index].name : NULL;
}

const char *format_profile_name(size_t index)
{
    for (size_t i = 0; i < SIM_COUNT(formats); i++)
        if (!formats[i].needs_run && index-- == 0)
            return formats[i].name;
    return NULL;
}

/* The longest extension wins, so that one such as .trace.json can stand beside .json. */
static const struct format *format_of_path(const char *path)
{
    for (const char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.'))
        for (size_t i = 0; i < SIM_COUNT(formats); i++)
            for (size_t e = 0; e < SIM_COUNT(formats[i].extensions); e++)
                if (formats[i].extensions[e] && strcasecmp(dot, formats[i].extensions[e]) == 0)
                    return &formats[i];
    return &formats[0];
}

const struct format *format_named(const char *name, const char *output_path)
{
    const struct format *format = format_of_path(output_path ? output_path : "");

    for (size_t i = 0; name && i < SIM_COUNT(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            format = &formats[i];
    return format;
}

const struct format *format_choose(const char *name, const char *output_path)
{
    const struct format *format = format_named(name, output_path);

    if (format->binary && output_is_stdout(output_path) && isatty(STDOUT_FILENO)) {
        program_error("%s is binary, and is not written to a terminal; use -o FILE", format->name);
        return NULL;
    }
    return format;
}

enum status format_write(const struct format *format, const struct format_input *input,
                         const char *output_path)
{
    struct output output;

    if (!output_open(&output, output_path))
        return STATUS_BAD;
    errno = ENOMEM; /* the cause, unless a write gives another */
    int error = format->write(output.file, input) ? 0 : errno;
    return output_close(&output, error) ? STATUS_OK : STATUS_BAD;
}

const char *format_summary_name(size_t index)
{
    static const char *const names[] = {"text", "json", NULL};

    return names[index];
}

bool format_summary_is_json(const char *name, const char *output_path)
{
    return strcmp(name ? name : format_of_path(output_path ? output_path : "")->name, "json") == 0;
}
