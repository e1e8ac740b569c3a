/* From lines to records, and from the core's profile to the result. */
#include "v8log/read/import.h"

#include "v8log/read/escapes.h"
#include "v8log/read/importer.h"
#include "v8log/read/lines.h"
#include "workers/progress.h"

#include <ctype.h>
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
    struct line_reader *reader;
    bool recognized; /* some record has been read */
    /* A tick came before the one above it, with damage between them, as where one writer's lines
     * give way to another's. */
    bool spliced;
    uint64_t damaged_at_last_tick;
    uint64_t unknown_records;

    /* A code-creation whose name goes on in the next line. */
    struct sim_text held;
    uint64_t held_line; /* or 0 */
};

/* ---- Records ---- */

static bool read_version(struct importer *importer, struct span fields)
{
    uint64_t major, minor;

    if (!decimal_field(&fields, &major) || !decimal_field(&fields, &minor))
        return false;
    importer->major = major;
    importer->minor = minor;
    importer->dialect = dialect_of(major, minor);
    return true;
}

static bool read_profiler(struct importer *importer, struct span fields)
{
    struct span event = next_field(&fields);
    bool quoted = dialect_unquote(importer->dialect, &event);
    int32_t interval_us;

    if (!importer->major && span_is(event, "\"begin\""))
        importer->dialect = NULL; /* It is from before logs had versions. */
    importer->ends += span_is(event, "end");
    if (!span_is(event, "begin"))
        return true;
    if (!int32_field(&fields, &interval_us) || interval_us < 0)
        return false;
    importer->begins++;
    /* The oldest logs give their one interval, a millisecond, as 1. */
    importer->interval_ns = quoted && interval_us == 1 ? 1000000 : (uint64_t)interval_us * 1000;
    return true;
}

/* shared-library,PATH,START,END,SLIDE */
static bool read_library(struct importer *importer, struct span fields)
{
    const char *comma = memmem(fields.at, span_length(fields), ",0x", 3);
    struct span path = {fields.at, comma};
    uintptr_t start, end;

    if (!comma)
        return false;
    fields.at = comma + 1;
    if (!address_field(&fields, &start) || !address_field(&fields, &end))
        return false;

    const char *name = dialect_unquote(importer->dialect, &path) ? as_it_is(&importer->text, path)
                                                                 : unescape(&importer->text, path);
    /* Memory with no file, which may hold generated code, is listed as START-END. */
    if (name[strspn(name, "0123456789abcdef-")])
        libraries_add(&importer->libraries, name, start, end);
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
    RECORD("shared-library", read_library),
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
        code_creation_is_unfinished(&stream->importer, held_fields(stream)))
        damage(stream, stream->held_line, "a malformed code-creation record");
    sim_text_clear(&stream->held);
    stream->held_line = 0;
}

static void hold(struct stream *stream, struct span text)
{
    if (stream->held_line)
        sim_text_add(&stream->held, "\n");
    else
        stream->held_line = stream->reader->number;
    sim_text_append(&stream->held, text.at, span_length(text));
    if (!code_creation_is_unfinished(&stream->importer, held_fields(stream)) ||
        stream->reader->number - stream->held_line >= NAME_LINES_MAX ||
        stream->held.count >> 20 >= LINE_MAX_MIB)
        release_held(stream);
}

/* ---- Lines ---- */

static void read_record(struct stream *stream, const struct record *record, struct span fields)
{
    uint64_t before_us = stream->importer.latest_tick_us;

    /* Only a name may end in a blank of its own. */
    if (record->read != read_code_creation)
        fields = without_last_blanks(fields);
    if (!record->read(&stream->importer, fields)) {
        damage(stream, stream->reader->number, record->damage);
        return;
    }
    stream->recognized = true;
    if (record->read == read_tick) {
        stream->spliced |= stream->importer.latest_tick_us < before_us &&
                           stream->result->damaged_lines > stream->damaged_at_last_tick;
        stream->damaged_at_last_tick = stream->result->damaged_lines;
    }
}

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
        else if (span_length(without_last_blanks(line)) > 0)
            damage(stream, stream->reader->number, "not a record");
    } else if (record->read == read_code_creation &&
               code_creation_is_unfinished(&stream->importer, fields)) {
        hold(stream, fields);
    } else if (record->read) {
        read_record(stream, record, fields);
    }
}

static void read_lines(struct stream *stream)
{
    static const char *const problems[] = {[LINE_CUT] = "cut short",
                                           [LINE_ARCHIVE_CUT] = "cut short",
                                           [LINE_TOO_LONG] =
                                               "longer than " DIGITS_OF(LINE_MAX_MIB) " MiB"};
    struct line_reader *reader = stream->reader;
    struct progress_line progress;
    struct span line;

    progress_begin(&progress, stream->request->progress);
    for (enum line_status status; (status = lines_next(reader, &line)) != LINE_NONE;) {
        if (reader->number == 1)
            take_text(&line, "\xef\xbb\xbf");
        if (status == LINE_ARCHIVE_CUT)
            stream->result->archive_cut = true;
        /* What is left of a cut line may read well and be wrong, as half an address is. */
        if (status == LINE_WHOLE || (status == LINE_CUT && span_is(line, "profiler,end"))) {
            read_line(stream, line);
        } else {
            release_held(stream);
            damage(stream, reader->number, problems[status]);
        }
        if (!stream->importer.dialect ||
            (!stream->recognized &&
             (status == LINE_TOO_LONG || reader->number >= LINES_BEFORE_A_RECORD_MAX)))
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
    const struct importer *importer = &stream->importer;

    if (stream->reader->error) {
        sim_text_printf(&result->error, "cannot read it: %s", stream->reader->error);
    } else if (!stream->recognized && result->archive_cut) {
        sim_text_add(&result->error, "cannot read it: the gzip archive is cut short");
    } else if (!importer->dialect) {
        sim_text_add(&result->error, "this is a log of V8 ");
        if (importer->major)
            sim_text_printf(&result->error, "%" PRIu64 ".%" PRIu64, importer->major,
                            importer->minor);
        else
            sim_text_add(&result->error, "5 or older");
        sim_text_add(&result->error, ", and only those of 6.2 (Node.js 8.10) and later are read");
    } else if (!stream->recognized) {
        sim_text_add(&result->error, "it looks like a V8 log, but none of its first records can be "
                                     "read; a record is one line, which ends in LF or CRLF");
    } else {
        result->ticks = prof_counter(stream->importer.isolate, PROF_QUEUED);
        result->profile = take_profile(&stream->importer, stream->request->title);
        result->lacks_beginning =
            !importer->major &&
            prof_counter(stream->importer.isolate, PROF_LOST_UNRESOLVED) > result->ticks / 2;
        result->overwritten = stream->spliced || importer->ends > SIM_MAX(importer->begins, 1);
        result->newer_major = importer->major > V8_NEWEST_MAJOR ? importer->major : 0;
        add_counters(stream, result);
    }
}

static void free_importer(struct importer *importer)
{
    prof_isolate_destroy(importer->isolate);
    shared_functions_free(importer);
    libraries_free(&importer->libraries);
    scripts_free(&importer->scripts);
    sim_text_free(&importer->code_name);
    sim_text_free(&importer->text);
    free(importer->addresses.items);
    free(importer->stack.items);
    sim_text_free(&importer->callers);
    free(importer->positions.items);
    free(importer->rows.items);
    free(importer->inlined.items);
    free(importer->inlined_script_ids.items);
}

void import_v8_log(const struct import_request *request, struct import_result *result)
{
    struct prof_profile_options listing = {.max_samples =
                                               request->list_samples ? PROF_ALL_SAMPLES : 0};
    struct stream stream = {
        .importer = {.no_inline = request->no_inline, .dialect = dialect_of(V8_NEWEST_MAJOR, 0)},
        .request = request,
        .result = result,
        .reader = request->reader};
    struct prof_options options = {.offline = true,
                                   .gc_states = 1 << V8_GC,
                                   .name_native = libraries_name,
                                   .data = &stream.importer.libraries};

    *result = (struct import_result){0};
    core_accepts(prof_isolate_create(&options, &stream.importer.isolate));
    core_accepts(prof_profile_start(stream.importer.isolate, "", &listing));
    read_lines(&stream);
    conclude(&stream, result);
    sim_text_free(&stream.held);
    free_importer(&stream.importer);
}

/* As a line of folded stacks does, whatever its first frame is called. */
static bool ends_in_count(struct span line)
{
    while (line.end > line.at && isspace((unsigned char)line.end[-1]))
        line.end--;
    while (line.end > line.at && (isdigit((unsigned char)line.end[-1]) || line.end[-1] == '.'))
        line.end--;
    return line.end > line.at && isblank((unsigned char)line.end[-1]);
}

/* A log may have lost its beginning, so any of its first lines will do. */
bool import_recognizes(struct span head)
{
    static const char *const beginnings[] = {
        "v8-version,",         "shared-library,", "profiler,",    "code-creation,",
        "code-source-info,0x", "script-source,",  "code-move,0x", "tick,0x"};

    take_text(&head, "\xef\xbb\xbf");
    for (int line = 0; line < LINES_BEFORE_A_RECORD_MAX; line++) {
        const char *end = memchr(head.at, '\n', span_length(head));

        for (size_t i = 0; i < SIM_COUNT(beginnings); i++)
            if (take_text(&head, beginnings[i]) && !take_char(&head, ' ') &&
                !ends_in_count((struct span){head.at, end ? end : head.end}))
                return true;
        if (!end)
            break;
        head.at = end + 1;
    }
    return false;
}

bool import_is_v8_log(const char *path)
{
    struct line_reader reader;
    struct stat status;
    int fd =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0)
        return false;
    lines_open(&reader, fd);

    bool is_log = import_recognizes(lines_peek(&reader, 0));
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
