#include "views/formats.h"

#include "cli/output.h"
#include "report/write.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_set(FILE *out, const struct format_input *input,
                      bool (*write)(FILE *out, const struct report_set *set))
{
    SIM_ARRAY(const struct report_profile *) shown = {0};
    bool under_titles = input->title_count > 1;

    SIM_EACH (profile, *input->profiles)
        if (under_titles || strcmp(profile->sampled->title, input->titles[0]) == 0)
            *SIM_PUSH(shown) = profile->sampled;

    bool cpu_time = input->subject && input->subject->scenario->sampler.cpu_clock;
    bool written =
        write(out, &(struct report_set){shown.items, shown.count, under_titles, cpu_time});
    free(shown.items);
    return written;
}

static bool format_cpuprofile(FILE *out, const struct format_input *input)
{
    return write_set(out, input, report_write_cpuprofile);
}

static bool format_pprof(FILE *out, const struct format_input *input)
{
    return write_set(out, input, report_write_pprof);
}

static bool format_folded(FILE *out, const struct format_input *input)
{
    return write_set(out, input, report_write_folded_set);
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
    {"cpuprofile", {".cpuprofile"}, .lists_samples = true, .write = format_cpuprofile},
    {"pprof", {".pprof", ".pb.gz", ".pprof.gz"}, .binary = true, .write = format_pprof},
    {"trace",
     {".trace.json", ".trace"},
     .needs_run = true,
     .watcher = &format_trace_watcher,
     .write = format_trace},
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
    return NULL;
}

/* The dot of a hidden file begins none, and a device or a pipe may be called anything. */
static bool has_extension(const char *path)
{
    const char *name = basename(path);
    struct stat status;

    return *name && strchr(name + 1, '.') && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static const struct format *format_named(const char *name)
{
    for (size_t i = 0; i < SIM_COUNT(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return &formats[i];
    return &formats[0];
}

static bool is_offered(const struct format *format, name_list_fn *offered)
{
    for (size_t i = 0; format && offered(i); i++)
        if (strcmp(offered(i), format->name) == 0)
            return true;
    return false;
}

static void refuse_extension(const char *path, name_list_fn *offered, const char *html_advice)
{
    const struct format *meant = format_of_path(path);
    struct sim_text message = {0};

    if (meant)
        sim_text_printf(&message, "'%s' names a file of %s, which this does not write", path,
                        meant->name);
    else
        sim_text_printf(&message, "no format has the extension '%s'", strrchr(path, '.'));
    if (meant && meant->write == format_html && html_advice) {
        sim_text_printf(&message, "; %s", html_advice);
    } else {
        sim_text_add(&message, "; give --format text, or use one of:");
        for (size_t i = 0; offered(i); i++)
            sim_text_printf(&message, "%s %s (%s)", i ? "," : "", offered(i),
                            format_named(offered(i))->extensions[0]);
    }
    program_error("%s", message.items);
    sim_text_free(&message);
}

/* Returns NULL if there is no name, and an extension that is not of an offered format. */
static const struct format *pick(const char *name, const char *output_path, name_list_fn *offered)
{
    if (name)
        return format_named(name);
    if (!output_path)
        return &formats[0];

    const struct format *format = format_of_path(output_path);
    if (is_offered(format, offered))
        return format;
    return has_extension(output_path) ? NULL : &formats[0];
}

const struct format *format_choose(const char *name, const char *output_path)
{
    const struct format *format = pick(name, output_path, format_name);

    if (!format) {
        refuse_extension(output_path, format_name, NULL);
        return NULL;
    }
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

bool format_summary_fits(const char *name, const char *output_path, const char *html_advice)
{
    if (pick(name, output_path, format_summary_name))
        return true;
    refuse_extension(output_path, format_summary_name, html_advice);
    return false;
}

bool format_summary_is_json(const char *name, const char *output_path)
{
    return pick(name, output_path, format_summary_name) == format_named("json");
}
