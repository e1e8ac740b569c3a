/* From lines to records, and from the core's profile to the result. */
#include "v8log/read/import.h"

#include "v8log/read/importer.h"
#include "v8log/read/lines.h"
#include "workers/progress.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define QUOTE(text) #text
#define DIGITS_OF(number) QUOTE(number)

enum {
    LINES_BEFORE_A_RECORD_MAX = 100,
    NAME_LINES_MAX = 64,
    LINES_PER_PROGRESS = 4096
};

struct stream {
    struct importer importer;
    const struct import_request *request;
    struct import_result *result;
    struct line_reader reader;
    bool recognized;        /* some record has been read */
    const char *other_kind; /* what the file is, if it turns out to be no log */
    uint64_t unknown_records;

    /* A code-creation whose name goes on in the next line. */
    struct sim_text held;
    uint64_t held_line; /* or 0 */
};

/* ---- Records ---- */

static bool read_version(struct importer *importer, struct span fields)
{
    uint64_t major;

    importer->has_header = true;
    return decimal_field(&fields, &major);
}

static bool read_profiler(struct importer *importer, struct span fields)
{
    int32_t interval_us;

    if (!take_text(&fields, "begin,"))
        return true;
    if (!int32_field(&fields, &interval_us) || interval_us < 0)
        return false;
    importer->interval_ns = (uint64_t)interval_us * 1000;
    return true;
}

static const struct record {
    const char *kind, *damage;
    record_reader *read; /* NULL for one that says nothing of use */
} records[] = {
#define RECORD(kind, read)                        \
    {                                             \
        kind, "a malformed " kind " record", read \
    }
    RECORD("tick", read_tick),
    RECORD("code-creation", read_code_creation),
    RECORD("code-source-info", read_code_source_info),
    RECORD("code-move", read_code_move),
    RECORD("code-delete", read_code_delete),
    RECORD("code-deopt", read_code_deopt),
    RECORD("sfi-move", read_sfi_move),
    RECORD("script-source", read_script_source),
    RECORD("profiler", read_profiler),
    RECORD("v8-version", read_version),
    RECORD("v8-platform", NULL),
    RECORD("shared-library", NULL),
    RECORD("shared-library-end", NULL),
    RECORD("heap-capacity", NULL),
    RECORD("heap-available", NULL),
    RECORD("new", NULL),
    RECORD("delete", NULL),
};

static const struct record *record_of(struct span kind)
{
    for (size_t i = 0; i < SIM_COUNT(records); i++)
        if (span_is(kind, records[i].kind))
            return &records[i];
    return NULL;
}

static bool could_be_a_kind(struct span kind)
{
    for (const char *at = kind.at; at < kind.end; at++)
        if (!(*at >= 'a' && *at <= 'z') && !(*at >= 'A' && *at <= 'Z') && *at != '-' && *at != '_')
            return false;
    return kind.at < kind.end;
}

static void damage(struct stream *stream, uint64_t line, const char *what)
{
    if (stream->result->damaged_lines++ > 0)
        return;
    stream->result->first_damaged_line = line;
    stream->result->first_damage = what;
}

/* ---- Names with line breaks ---- */

static struct span held_fields(const struct stream *stream)
{
    const char *text = sim_text_string(&stream->held);

    return (struct span){text, text + stream->held.count};
}

/* Even if its name never ends the code is there, and has evicted what was. */
static void release_held(struct stream *stream)
{
    if (!stream->held_line)
        return;
    if (!read_code_creation(&stream->importer, held_fields(stream)) ||
        code_creation_is_unfinished(held_fields(stream)))
        damage(stream, stream->held_line, "a malformed code-creation record");
    sim_text_clear(&stream->held);
    stream->held_line = 0;
}

static void hold(struct stream *stream, struct span text)
{
    if (stream->held_line)
        sim_text_add(&stream->held, "\n");
    else
        stream->held_line = stream->reader.number;
    sim_text_append(&stream->held, text.at, span_length(text));
    if (!code_creation_is_unfinished(held_fields(stream)) ||
        stream->reader.number - stream->held_line >= NAME_LINES_MAX ||
        stream->held.count >> 20 >= LINE_MAX_MIB)
        release_held(stream);
}

/* ---- Lines ---- */

static void read_line(struct stream *stream, struct span line)
{
    struct span fields = line, kind = next_field(&fields);
    const struct record *record = record_of(kind);

    /* A word alone, such as `new`, is more likely a piece of the name than a record. */
    if (stream->held_line && (!record || kind.end == line.end)) {
        hold(stream, line);
        return;
    }
    release_held(stream);
    if (!record) {
        if (could_be_a_kind(kind))
            stream->unknown_records++;
        else if (line.at < line.end)
            damage(stream, stream->reader.number, "not a record");
    } else if (record->read == read_code_creation && code_creation_is_unfinished(fields)) {
        hold(stream, fields);
    } else if (record->read) {
        if (record->read(&stream->importer, fields))
            stream->recognized = true;
        else
            damage(stream, stream->reader.number, record->damage);
    }
}

static const char *guess_kind(struct span first_line)
{
    if (take_text(&first_line, "\xff\xfe") || take_text(&first_line, "\xfe\xff"))
        return "it is UTF-16, and a log is UTF-8";
    if (take_char(&first_line, '{') || take_char(&first_line, '['))
        return "it looks like JSON, such as a .cpuprofile";
    if (memchr(first_line.at, '\0', span_length(first_line)))
        return "it is binary";
    return "it does not begin with records such as v8-version, code-creation or tick";
}

static void read_lines(struct stream *stream)
{
    static const char *const problems[] = {[LINE_CUT] = "cut short",
                                           [LINE_ARCHIVE_CUT] = "cut short",
                                           [LINE_TOO_LONG] =
                                               "longer than " DIGITS_OF(LINE_MAX_MIB) " MiB"};
    struct line_reader *reader = &stream->reader;
    struct progress_line progress;
    struct span line;

    progress_begin(&progress, stream->request->progress);
    for (enum line_status status; (status = lines_next(reader, &line)) != LINE_NONE;) {
        if (reader->number == 1) {
            take_text(&line, "\xef\xbb\xbf");
            stream->other_kind = guess_kind(line);
        }
        if (status == LINE_ARCHIVE_CUT)
            stream->result->archive_cut = true;
        /* What is left of a cut line may read well and be wrong, as half an address is. */
        if (status == LINE_WHOLE || (status == LINE_CUT && span_is(line, "profiler,end"))) {
            read_line(stream, line);
        } else {
            release_held(stream);
            damage(stream, reader->number, problems[status]);
        }
        if (!stream->recognized &&
            (status == LINE_TOO_LONG || reader->number >= LINES_BEFORE_A_RECORD_MAX))
            break;
        if (reader->number % LINES_PER_PROGRESS == 0)
            progress_show(&progress, "%" PRIu64 " MB read, %" PRIu64 " ticks",
                          reader->bytes / 1000000,
                          prof_counter(stream->importer.isolate, PROF_QUEUED));
    }
    progress_end(&progress);
    release_held(stream);
}

/* ---- The result ---- */

static void add_counters(const struct stream *stream, struct import_result *result)
{
    const struct importer *importer = &stream->importer;
    const struct run_counter counters[] = {
        {"ticks", .count = result->ticks},
        {"unresolved_ticks", .count = prof_counter(importer->isolate, PROF_LOST_UNRESOLVED)},
        {"truncated_ticks", .count = prof_counter(importer->isolate, PROF_CUT_DEPTH)},
        {"failed_ticks", .count = importer->failed_ticks},
        {"skipped_frames", .count = prof_counter(importer->isolate, PROF_CUT_UNRESOLVED)},
        {"overflows", .count = importer->overflows},
        {"code_created", .count = importer->code_created},
        {"code_moved", .count = importer->code_moved},
        {"deopts", .count = prof_counter(importer->isolate, PROF_DEOPTS)},
        {"unplaced_deopts", .count = importer->unplaced_deopts},
        {"unknown_records", .count = stream->unknown_records},
        {"damaged_lines", .count = result->damaged_lines},
    };

    for (size_t i = 0; i < SIM_COUNT(counters); i++)
        *SIM_PUSH(result->counters) = counters[i];
}

static struct report_profile *take_profile(const struct importer *importer, const char *title)
{
    static const char *const state_names[] = {V8_STATES(SIM_NAME_OF)};
    struct prof_profile *source;

    if (!core_accepts(prof_profile_stop(importer->isolate, "", &source)))
        sim_out_of_memory();

    struct report_profile *profile = report_profile_of_core(title, "", source);
    prof_profile_free(source);
    if (!profile || profile->failed)
        sim_out_of_memory();
    profile->interval_ns = importer->interval_ns;
    profile->state_names = state_names;
    profile->state_name_count = SIM_COUNT(state_names);
    return profile;
}

static void conclude(const struct stream *stream, struct import_result *result)
{
    if (stream->reader.error) {
        sim_text_printf(&result->error, "cannot read it: %s", stream->reader.error);
    } else if (!stream->recognized && result->archive_cut) {
        sim_text_add(&result->error, "cannot read it: the gzip archive is cut short");
    } else if (!stream->recognized) {
        sim_text_printf(&result->error, "not a V8 log: %s; `node --prof` writes one",
                        stream->other_kind);
    } else {
        result->ticks = prof_counter(stream->importer.isolate, PROF_QUEUED);
        result->profile = take_profile(&stream->importer, stream->request->title);
        result->lacks_beginning =
            !stream->importer.has_header &&
            prof_counter(stream->importer.isolate, PROF_LOST_UNRESOLVED) > result->ticks / 2;
        add_counters(stream, result);
    }
}

static void free_importer(struct importer *importer)
{
    prof_isolate_destroy(importer->isolate);
    shared_functions_free(importer);
    scripts_free(&importer->scripts);
    sim_text_free(&importer->code_name);
    sim_text_free(&importer->text);
    free(importer->addresses.items);
    free(importer->positions.items);
    free(importer->rows.items);
    free(importer->inlined.items);
    free(importer->inlined_script_ids.items);
}

void import_v8_log(const struct import_request *request, struct import_result *result)
{
    struct prof_options options = {.offline = true, .gc_states = 1 << V8_GC};
    struct prof_profile_options listing = {.max_samples =
                                               request->list_samples ? PROF_ALL_SAMPLES : 0};
    struct stream stream = {.importer.no_inline = request->no_inline,
                            .request = request,
                            .result = result,
                            .other_kind = "it is empty"};

    *result = (struct import_result){0};
    core_accepts(prof_isolate_create(&options, &stream.importer.isolate));
    core_accepts(prof_profile_start(stream.importer.isolate, "", &listing));
    lines_open(&stream.reader, request->fd);
    read_lines(&stream);
    conclude(&stream, result);
    lines_close(&stream.reader);
    sim_text_free(&stream.held);
    free_importer(&stream.importer);
}

bool import_is_v8_log(const char *path)
{
    struct line_reader reader;
    struct span line;
    struct stat status;
    int fd =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0)
        return false;
    lines_open(&reader, fd);

    bool is_log = lines_next(&reader, &line) == LINE_WHOLE && take_text(&line, "v8-version,");
    lines_close(&reader);
    close(fd);
    return is_log;
}

void import_result_free(struct import_result *result)
{
    report_profile_free(result->profile);
    sim_text_free(&result->error);
    free(result->counters.items);
}
