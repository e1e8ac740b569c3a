#include "cli/input.h"

#include "adapters/adapters.h"
#include "cli/output.h"
#include "report/filter.h"
#include "report/read.h"
#include "sim/encoding.h"
#include "v8log/read/import.h"
#include "views/titles.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define KINDS_READ "a V8 log, a .cpuprofile, a Chrome trace, pprof or a scenario"

enum {
    /* Of a file that is read whole. Jansson counts in ints, and a path may name an endless stream.
     */
    INPUT_BYTES_MAX = (1 << 30) - 1,
    HEAD_BYTES = 1 << 16
};

static void warn(struct sim_text *out, const struct input *input, const char *message)
{
    sim_text_add_line(out, "%s: warning: %s", input->name, message);
}

/* ---- V8 logs, which are streamed ---- */

static void add_log_warnings(struct sim_text *out, const struct input *input,
                             const struct import_result *result)
{
    if (result->damaged_lines > 0)
        sim_text_add_line(out, "%s:%" PRIu64 ":1: warning: %" PRIu64 " damaged line%s: %s",
                          input->name, result->first_damaged_line, result->damaged_lines,
                          result->damaged_lines == 1 ? "" : "s, and this is the first",
                          result->first_damage);
    if (result->archive_cut)
        warn(out, input, "the gzip archive is cut short, so the rest of the log is missing");
    else if (result->ticks == 0)
        warn(out, input, "the log has no ticks; only --prof records them");
    if (result->lacks_beginning)
        warn(out, input,
             "the log has no header and most of its ticks are unresolved; is its beginning "
             "missing?");
    if (result->overwritten)
        warn(out, input,
             "several isolates, such as workers, have overwritten each other in this log, so ticks "
             "are missing or misnamed; record without --no-logfile-per-isolate");
    if (result->newer_major)
        sim_text_add_line(
            out,
            "%s: warning: V8 %" PRIu64
            " is newer than any that this profsim knows, so its states may be misnamed",
            input->name, result->newer_major);
}

static bool read_log(struct input *input, struct line_reader *reader, struct sim_text *messages)
{
    struct import_request request = {.reader = reader,
                                     .title = basename(input->name),
                                     .no_inline = input->options->no_inline,
                                     .list_samples = input->list_samples,
                                     .progress = true};
    struct import_result result;

    import_v8_log(&request, &result);
    if (result.profile)
        add_log_warnings(messages, input, &result);
    else
        file_error(messages, input->name, "%s", sim_text_string(&result.error));
    input->is_log = true;
    input->profile = result.profile;
    input->counters = result.counters;
    result.profile = NULL;
    result.counters.items = NULL;
    import_result_free(&result);
    return input->profile;
}

/* ---- Scenarios ---- */

/* Several titles become the outermost frames, as they do in folded output. */
static void take_truth(struct input *input, const struct run_result *result,
                       struct sim_text *errors)
{
    struct sim_names titles = {0};

    if (!result->finished) {
        file_error(errors, input->name, "its run did not finish; 'profsim run' says why");
    } else if (titles_select(&result->profiles, input->title, &titles, input->name, errors)) {
        struct run_profile sum = titles_sum(&result->profiles, input->title, titles.count > 1);

        input->profile = sum.truth ? sum.truth : sim_allocated(report_profile_create("", ""));
        report_profile_free(sum.sampled);
    }
    sim_names_free(&titles);
}

static bool read_scenario(struct input *input, const struct sim_source *source,
                          struct sim_text *errors)
{
    SIM_AUTO struct sim_text command = {0};
    struct run_result result;
    struct subject subject;

    if (!input->subject) {
        file_error(errors, input->name, "this is a scenario; 'profsim run' gives its profile");
        return false;
    }

    /* The truth needs some profiler to start and stop, and the core can run twice in a process. */
    struct subject_options with_core = *input->subject;
    with_core.profiler = core_adapter.name;
    if (!subject_parse(&subject, source, &with_core, errors))
        return false;
    subject_add_command(&command, "run", input->path, &with_core);
    subject_run(&subject, (struct run_request){0}, sim_text_string(&command), &result);
    input->is_scenario = true;
    take_truth(input, &result, errors);
    run_result_free(&result);
    subject_free(&subject);
    return input->profile;
}

/* JSON is also YAML, so only reading it tells a profile from a scenario. */
static bool reads_as_profile(const struct sim_source *source, const struct report_reader *reader)
{
    struct report_input given = {.text = source->text, .size = source->size, .title = ""};
    struct report_profile *profile = report_read(reader, &given);
    bool reads = profile;

    report_profile_free(profile);
    return reads;
}

static bool is_scenario(const struct sim_source *source, const struct report_reader *reader)
{
    if (report_has_extension(source->path, ".yaml") || report_has_extension(source->path, ".yml"))
        return !reader || !reads_as_profile(source, reader);
    for (const char *key = source->text; !reader && (key = strstr(key, "isolates:")); key++)
        if ((key == source->text || key[-1] == '\n') && strchr(" \t\r\n", key[strlen("isolates:")]))
            return true;
    return false;
}

/* ---- The files of reports/read ---- */

static bool read_profile(struct input *input, const struct sim_source *source,
                         const struct report_reader *reader, struct sim_text *messages)
{
    struct report_input given = {
        .text = source->text, .size = source->size, .title = basename(input->name)};

    input->profile = report_read(reader, &given);
    memcpy(input->unit, given.unit, sizeof input->unit);
    if (!*given.error)
        return sim_allocated(input->profile);

    struct sim_place place =
        reader->binary ? (struct sim_place){0} : sim_source_place(source, given.error_offset);
    if (reader->binary)
        file_error(messages, input->name, "%s (at byte %zu, unpacked)", given.error,
                   given.error_offset);
    else if (input->profile)
        sim_text_add_line(messages, "%s:%" PRIu32 ":%" PRIu32 ": warning: %s", input->name,
                          place.line, place.column, given.error);
    else
        sim_source_error(messages, source, place, "%s", given.error);
    return input->profile;
}

/* ---- Telling them apart ---- */

/* The error quotes no line, since a binary file has none that can be read. */
static bool is_text(const struct sim_source *source, struct sim_text *errors)
{
    size_t length = strlen(source->text);
    SIM_AUTO struct sim_text where = {0};

    if (length == source->size)
        return true;

    struct sim_place place = sim_source_place(source, length);
    sim_text_printf(&where, "%s:%" PRIu32 ":%" PRIu32, source->path, place.line, place.column);
    file_error(errors, where.items,
               "this file is binary (it has a zero byte), but it is not pprof");
    return false;
}

static bool read_text(struct input *input, const struct sim_source *source,
                      struct sim_text *messages)
{
    const struct report_reader *reader = report_reader_of(source->path, source->text, source->size);

    if (!is_text(source, messages))
        return false;
    if (import_recognizes((struct span){source->text, source->text + source->size})) {
        file_error(messages, input->name, "this V8 log is in UTF-16; convert it back to UTF-8");
        return false;
    }
    if (is_scenario(source, reader))
        return read_scenario(input, source, messages);
    if (reader && !reader->binary)
        return read_profile(input, source, reader, messages);
    if (read_profile(input, source, &report_folded_reader, messages))
        return true;
    sim_text_add(messages, "  It was read as folded stacks, since it is not " KINDS_READ ".\n");
    return false;
}

static bool is_whole(const struct input *input, const struct line_reader *reader, bool too_large,
                     struct sim_text *errors)
{
    const char *problem = reader->error ? reader->error
                          : reader->cut ? "the gzip archive is cut short"
                          : too_large   ? "it is larger than the limit of 1 GiB"
                                        : NULL;

    if (problem)
        file_error(errors, input->name, "cannot read it: %s", problem);
    return !problem;
}

static bool read_stream(struct input *input, struct line_reader *stream, bool too_large,
                        struct sim_text *messages)
{
    struct span bytes = lines_peek(stream, HEAD_BYTES);
    const char *other_kind = report_other_kind(bytes.at, span_length(bytes));
    const struct report_reader *reader =
        report_reader_of(input->path, bytes.at, span_length(bytes));
    /* A name alone does not make a text binary. */
    bool binary = reader && reader->binary && memchr(bytes.at, '\0', span_length(bytes));

    if (other_kind) {
        file_error(messages, input->name, "this is %s", other_kind);
        return false;
    }
    reader = binary ? reader : report_reader_of("", bytes.at, span_length(bytes));
    binary = reader && reader->binary;
    if (!binary && import_recognizes(bytes))
        return read_log(input, stream, messages);

    /* Four zeros are no text in any encoding, so the rest need not be read to refuse it. */
    if (!too_large && (binary || !memmem(bytes.at, span_length(bytes), "\0\0\0", 4)))
        bytes = lines_peek(stream, INPUT_BYTES_MAX - 1); /* so that the buffer need not double */
    if (!is_whole(input, stream, too_large || span_length(bytes) >= INPUT_BYTES_MAX, messages))
        return false;

    struct sim_source source = {.path = input->name, .text = bytes.at, .size = span_length(bytes)};
    if (binary)
        return read_profile(input, &source, reader, messages);

    struct sim_arena arena = {0};
    sim_decode(&source, &arena, bytes.at, span_length(bytes));

    bool ok = read_text(input, &source, messages);
    sim_arena_free(&arena);
    return ok;
}

bool input_survives(const struct input *input, const char *output_path)
{
    return output_is_not_input(output_path,
                               strcmp(input->path, "-") == 0 ? "/dev/stdin" : input->path);
}

bool input_read(struct input *input, struct sim_text *messages)
{
    bool piped = strcmp(input->path, "-") == 0;
    int fd = piped ? STDIN_FILENO : open(input->path, O_RDONLY | O_CLOEXEC);
    struct line_reader stream;
    struct stat status;

    input->name = piped ? "<stdin>" : input->path;
    if (fd < 0) {
        file_error(messages, input->name, "cannot read it: %s", strerror(errno));
        return false;
    }
    lines_open(&stream, fd);

    bool ok = read_stream(input, &stream,
                          fstat(fd, &status) == 0 && status.st_size > INPUT_BYTES_MAX, messages);
    lines_close(&stream);
    if (!piped)
        close(fd);
    if (!ok)
        return false;
    if (!report_profile_hits(input->profile, &input->total)) {
        file_error(messages, input->name, "its time adds up to more than 2^64 - 1 ns");
        return false;
    }
    return input->is_log || input_has_samples(input, messages);
}

bool input_has_samples(const struct input *input, struct sim_text *errors)
{
    if (input->total == 0)
        sim_text_add_line(errors, "%s:1:1: error: the profile is empty: %s", input->name,
                          input->is_scenario ? "no time passes while one runs"
                                             : "it has no samples");
    return input->total > 0;
}

/* ---- Choosing frames ---- */

static struct report_patterns patterns_of(const word_list *words, const char *option,
                                          const struct input *inputs, size_t count,
                                          struct sim_text *messages)
{
    SIM_EACH (word, *words) {
        bool found = false;

        for (size_t i = 0; i < count; i++)
            found |= report_filter_finds(inputs[i].profile, *word);
        if (!found)
            sim_text_add_line(messages,
                              "profsim: warning: --%s '%s' matches no frame's whole name or file",
                              option, *word);
    }
    return (struct report_patterns){words->items, words->count};
}

bool input_filter(struct input *inputs, size_t count, struct sim_text *messages)
{
    const struct input_options *options = inputs->options;
    struct report_filter filter = {.leaves = options->leaves};

    filter.roots = patterns_of(&options->roots, "root", inputs, count, messages);
    filter.only = patterns_of(&options->only, "only", inputs, count, messages);
    filter.ignored = patterns_of(&options->ignored, "ignore", inputs, count, messages);
    if (!filter.leaves && filter.roots.count + filter.only.count + filter.ignored.count == 0)
        return true;
    for (struct input *input = inputs; input < inputs + count; input++) {
        struct report_profile *whole = input->profile;

        input->profile = sim_allocated(report_filter(whole, &filter));
        report_profile_free(whole);
        if (!report_profile_hits(input->profile, &input->total) || input->total == 0) {
            file_error(messages, input->name, "no stack is left after --root, --only and --ignore");
            return false;
        }
    }
    return true;
}

void input_free(struct input *input)
{
    report_profile_free(input->profile);
    free(input->counters.items);
}
