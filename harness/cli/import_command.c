#include "cli/command.h"
#include "cli/show.h"
#include "v8log/read/import.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

struct arguments {
    const char *format, *output;
    bool no_inline;
};

static const struct option_spec options[] = {
    OPTION("format", format, "NAME", "what to write, if not what -o's extension says",
           .choices = format_profile_name),
    OPTION("output", output, "FILE", "write there, not to standard output", .written = true,
           .letter = 'o'),
    OPTION("no-inline", no_inline, NULL,
           "give inlined functions no frames, as node --prof-process does"),
    {0},
};

static void add_warning(struct sim_text *out, const char *name, const char *message)
{
    sim_text_add_line(out, "%s: warning: %s", name, message);
}

static void add_warnings(struct sim_text *out, const char *name, const struct import_result *result)
{
    if (result->damaged_lines > 0)
        sim_text_add_line(out, "%s:%" PRIu64 ":1: warning: %" PRIu64 " damaged line%s: %s", name,
                          result->first_damaged_line, result->damaged_lines,
                          result->damaged_lines == 1 ? "" : "s, and this is the first",
                          result->first_damage);
    if (result->archive_cut)
        add_warning(out, name, "the gzip archive is cut short, so the rest of the log is missing");
    else if (result->ticks == 0)
        add_warning(out, name, "the log has no ticks; only --prof records them");
    if (result->lacks_beginning)
        add_warning(out, name,
                    "the log has no header and most of its ticks are unresolved; is its beginning "
                    "missing?");
}

static enum status import_log(const struct arguments *arguments, const struct view *format, int fd,
                              const char *name, struct sim_text *messages)
{
    struct import_request request = {.fd = fd,
                                     .title = basename(name),
                                     .no_inline = arguments->no_inline,
                                     .list_samples = format->lists_samples,
                                     .progress = true};
    struct import_result result;
    enum status status = STATUS_BAD;

    import_v8_log(&request, &result);
    if (result.profile) {
        struct run_result shown = {
            .profiles = {&(struct run_profile){.sampled = result.profile}, 1, 1},
            .counters = result.counters};

        add_warnings(messages, name, &result);
        status = show_write(&(struct show){format, .path = arguments->output}, &shown, messages);
    } else {
        file_error(messages, name, "%s", sim_text_string(&result.error));
    }
    import_result_free(&result);
    return status;
}

static enum status import_main(const void *data, const word_list *operands, struct sim_text *errors)
{
    const struct arguments *arguments = data;
    const struct view *format = show_choose(arguments->format, arguments->output, errors);
    const char *path = operands->items[0];
    bool piped = strcmp(path, "-") == 0;
    enum status status = STATUS_BAD;

    if (!format || !output_is_not_input(arguments->output, piped ? "/dev/stdin" : path))
        return STATUS_BAD;
    if (format->timing != VIEW_AT_END)
        return program_error("only a run can be written as %s; choose another --format",
                             format->name);

    int fd = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        file_error(errors, path, "cannot read it: %s", strerror(errno));
    else
        status = import_log(arguments, format, fd, piped ? "<stdin>" : path, errors);
    if (fd >= 0 && !piped)
        close(fd);
    return status;
}

const struct command import_command = {
    .name = "import",
    .operands = "V8_LOG",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Feed a log of node --prof through the core, and print its profile.",
    .example = "isolate-v8.log -o app.folded",
    .options = options,
    .arguments_size = sizeof(struct arguments),
    .main = import_main,
};
