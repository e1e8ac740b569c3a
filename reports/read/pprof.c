/* Reads pprof's profile.proto. Its fields may come in any order, so a first pass notes where each
 * location, function and mapping is, and a second reads the samples. */
#include "model/pprof.h"
#include "model/storage.h"
#include "report/read.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Samples share locations, so a few bytes could stand for any number of frames. */
    STEPS_PER_BYTE_MAX = 512
};

struct bytes {
    const char *at, *end;
};

struct field {
    uint64_t number, wire, value;
    struct bytes bytes; /* of the value, whatever its wire type */
};

struct frame {
    struct prof_function function;
    int32_t line;
    bool inlined;
};

struct reader {
    struct report_input *input;
    struct report_profile *profile;
    struct bytes whole;
    const char **strings;
    uint32_t string_count;
    struct report_index offsets; /* of each top-level field that has an id, by its number and id */
    uint8_t *frames;             /* of one sample, innermost first */
    size_t frame_count, frames_capacity;
    uint64_t steps, total;
};

/* ---- The wire ---- */

static bool take_varint(struct bytes *bytes, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; shift < 64 && bytes->at < bytes->end; shift += 7) {
        uint8_t byte = (uint8_t)*bytes->at++;

        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* Moves past a field only if it is whole. */
static bool take_field(struct bytes *bytes, struct field *field)
{
    struct bytes rest = *bytes;
    uint64_t tag, length;

    if (!take_varint(&rest, &tag) || tag < 8)
        return false;
    *field = (struct field){tag >> 3, tag & 7, .bytes = rest};
    if (field->wire == WIRE_VARINT) {
        if (!take_varint(&rest, &field->value))
            return false;
    } else {
        length = field->wire == WIRE_FIXED64 ? 8 : field->wire == WIRE_FIXED32 ? 4 : UINT64_MAX;
        if ((field->wire == WIRE_BYTES && !take_varint(&rest, &length)) ||
            length > (uint64_t)(rest.end - rest.at))
            return false;
        field->bytes.at = rest.at;
        rest.at += length;
    }
    bytes->at = field->bytes.end = rest.at;
    return true;
}

/* Only the first error is kept, and after it nothing more is read. */
static bool refuse(struct reader *reader, const char *at, const char *message)
{
    if (!*reader->input->error)
        report_refuse(reader->input, at, "%s", message);
    return false;
}

/* Finds the next field with that number. */
static bool next_field(struct reader *reader, struct bytes *message, uint64_t number,
                       struct field *field)
{
    while (message->at < message->end && !*reader->input->error && !reader->profile->failed) {
        if (++reader->steps / STEPS_PER_BYTE_MAX > reader->input->size)
            return refuse(reader, message->at,
                          "this pprof has far more frames than any real one of its size");
        if (!take_field(message, field))
            return refuse(reader, message->at, "this pprof is damaged or cut short");
        if (field->number == number)
            return true;
    }
    return false;
}

/* A field that is missing is 0, or empty. */
static struct field last_field(struct reader *reader, struct bytes message, uint64_t number)
{
    struct field last = {.bytes = {message.at, message.at}};

    for (struct field field; next_field(reader, &message, number, &field);)
        last = field;
    return last;
}

/* A repeated number, packed or not. */
struct numbers {
    struct bytes message;
    uint64_t field_number;
    struct bytes run;
};

static bool next_number(struct reader *reader, struct numbers *numbers, uint64_t *value)
{
    for (struct field field; numbers->run.at == numbers->run.end; numbers->run = field.bytes)
        if (!next_field(reader, &numbers->message, numbers->field_number, &field))
            return false;
    return take_varint(&numbers->run, value) ||
           refuse(reader, numbers->run.at, "this pprof is damaged or cut short");
}

/* ---- The tables ---- */

static void read_strings(struct reader *reader)
{
    struct bytes rest = reader->whole;

    for (struct field field; next_field(reader, &rest, PROFILE_STRING, &field);) {
        char *text = strndup(field.bytes.at, (size_t)(field.bytes.end - field.bytes.at));

        reader->profile->failed |= !text;
        if (report_make_room(reader->profile, &reader->strings, reader->string_count,
                             sizeof *reader->strings))
            reader->strings[reader->string_count++] = report_intern_text(reader->profile, text);
        free(text);
    }
}

static const char *text_of(struct reader *reader, struct bytes message, uint64_t number)
{
    uint64_t index = last_field(reader, message, number).value;

    if (index >= reader->string_count || !reader->strings[index]) {
        refuse(reader, message.at, "this pprof names a string that it does not have");
        return "";
    }
    reader->steps += strlen(reader->strings[index]) / 32;
    return reader->strings[index];
}

/* In all three tables the id is the first field. */
static void index_table(struct reader *reader, uint64_t table)
{
    struct bytes rest = reader->whole;
    struct field field;

    for (const char *from = rest.at; next_field(reader, &rest, table, &field); from = rest.at) {
        uint64_t key[] = {table, last_field(reader, field.bytes, LOCATION_ID).value};
        struct report_entry *entry = report_index_at(&reader->offsets, key, sizeof key);
        struct bytes skipped = {from, rest.end};

        for (struct field other; take_field(&skipped, &other) && other.number != table;)
            from = skipped.at;
        reader->profile->failed |= !entry;
        if (entry)
            entry->value = (uint32_t)(from - reader->whole.at);
    }
}

static bool look_up(const struct reader *reader, uint64_t table, uint64_t id, struct bytes *message)
{
    const struct report_entry *entry =
        report_index_find(&reader->offsets, (uint64_t[]){table, id}, sizeof(uint64_t[2]));
    struct field field;

    if (!entry ||
        !take_field(&(struct bytes){reader->whole.at + entry->value, reader->whole.end}, &field))
        return false;
    *message = field.bytes;
    return true;
}

/* ---- Samples ---- */

static void push_frame(struct reader *reader, struct frame frame)
{
    reader->profile->failed |= !report_reserve(&reader->frames, &reader->frames_capacity,
                                               (reader->frame_count + 1) * sizeof frame);
    if (!reader->profile->failed)
        memcpy(reader->frames + reader->frame_count++ * sizeof frame, &frame, sizeof frame);
}

static int32_t line_of(struct reader *reader, struct bytes message, uint64_t number)
{
    uint64_t line = last_field(reader, message, number).value;

    return line <= INT32_MAX ? (int32_t)line : 0;
}

/* A location that was never symbolised goes by its library, or else by its address. */
static struct prof_function nameless(struct reader *reader, struct bytes location)
{
    struct bytes mapping;
    char address[sizeof "0x0123456789abcdef"];

    if (look_up(reader, PROFILE_MAPPING, last_field(reader, location, LOCATION_MAPPING).value,
                &mapping)) {
        const char *path = text_of(reader, mapping, MAPPING_FILE);

        if (*basename(path))
            return (struct prof_function){.name = basename(path), .script = path};
    }
    snprintf(address, sizeof address, "0x%" PRIx64,
             last_field(reader, location, LOCATION_ADDRESS).value);
    return (struct prof_function){.name = report_intern_text(reader->profile, address)};
}

/* A location's lines are innermost first, and all but the last were inlined. */
static void push_location(struct reader *reader, struct bytes location)
{
    struct bytes rest = location, function;
    struct field next;
    bool more = next_field(reader, &rest, LOCATION_LINE, &next);

    if (!more)
        push_frame(reader, (struct frame){.function = nameless(reader, location)});
    while (more) {
        struct bytes line = next.bytes;

        more = next_field(reader, &rest, LOCATION_LINE, &next);
        if (!look_up(reader, PROFILE_FUNCTION, last_field(reader, line, LINE_FUNCTION).value,
                     &function)) {
            refuse(reader, line.at, "this pprof names a function that it does not have");
            return;
        }

        const char *name = text_of(reader, function, FUNCTION_NAME);
        push_frame(
            reader,
            (struct frame){{.name = *name ? name : text_of(reader, function, FUNCTION_SYSTEM_NAME),
                            .script = text_of(reader, function, FUNCTION_FILE),
                            .line = line_of(reader, function, FUNCTION_LINE)},
                           line_of(reader, line, LINE_NUMBER),
                           more});
    }
}

static bool read_sample(struct reader *reader, struct bytes sample, size_t column)
{
    struct numbers values = {sample, .field_number = SAMPLE_VALUES};
    struct numbers ids = {sample, .field_number = SAMPLE_LOCATIONS};
    struct frame frame = {0};
    uint32_t node = REPORT_ROOT;
    uint64_t hits = 0;

    for (size_t i = 0; i <= column; i++)
        if (!next_number(reader, &values, &hits))
            return refuse(reader, sample.at, "this pprof has a sample with too few values");
    if (hits > INT64_MAX)
        return refuse(reader, sample.at,
                      "this pprof has negative values, as a difference of two profiles does; give "
                      "each by itself");
    if (__builtin_add_overflow(reader->total, hits, &reader->total))
        return refuse(reader, sample.at, "the values add up to more than 2^64 - 1");

    struct bytes location;
    for (uint64_t id; hits > 0 && next_number(reader, &ids, &id); push_location(reader, location))
        if (!look_up(reader, PROFILE_LOCATION, id, &location))
            return refuse(reader, sample.at, "this pprof names a location that it does not have");
    while (reader->frame_count > 0) {
        memcpy(&frame, reader->frames + --reader->frame_count * sizeof frame, sizeof frame);
        node = report_profile_child(reader->profile, node, &frame.function, 0);
        reader->profile->nodes[node].inlined |= frame.inlined;
    }
    report_profile_hit(reader->profile, node, frame.line, hits);
    return true;
}

/* Counts of samples if there are any, or else what pprof shows: the default type, or the last.
 * Returns SIZE_MAX if there is no type. */
static size_t choose_column(struct reader *reader)
{
    const char *usual = text_of(reader, reader->whole, PROFILE_DEFAULT_TYPE);
    struct bytes rest = reader->whole;
    size_t chosen = SIZE_MAX;
    int best = 0;
    struct field type;

    for (size_t column = 0; next_field(reader, &rest, PROFILE_SAMPLE_TYPE, &type); column++) {
        const char *name = text_of(reader, type.bytes, TYPE_NAME);
        const char *unit = text_of(reader, type.bytes, TYPE_UNIT);
        bool counts = strcmp(unit, "count") == 0;
        bool samples = counts && (strcmp(name, "samples") == 0 || strcmp(name, "sample") == 0);
        int rank = samples ? 2 : *usual && strcmp(name, usual) == 0;

        if (rank < best)
            continue;
        best = rank;
        chosen = column;
        snprintf(reader->input->unit, sizeof reader->input->unit, "%s",
                 samples  ? ""
                 : counts ? name
                          : unit);
    }
    return chosen;
}

static void read_times(struct reader *reader)
{
    struct bytes type = last_field(reader, reader->whole, PROFILE_PERIOD_TYPE).bytes;
    uint64_t period = last_field(reader, reader->whole, PROFILE_PERIOD).value;
    uint64_t duration_ns = last_field(reader, reader->whole, PROFILE_DURATION).value;

    if (!*reader->input->unit && period <= INT64_MAX &&
        strcmp(text_of(reader, type, TYPE_UNIT), "nanoseconds") == 0)
        reader->profile->interval_ns = period;
    reader->profile->end_ns = duration_ns <= INT64_MAX ? duration_ns : 0;
}

static bool read_pprof(struct report_input *input, struct report_profile *profile)
{
    struct reader reader = {input, profile, .whole = {input->text, input->text + input->size}};
    struct bytes rest = reader.whole;

    read_strings(&reader);
    if (reader.string_count == 0)
        refuse(&reader, input->text,
               "this protocol buffer has no table of strings, so it is not pprof; it may be a "
               "Perfetto trace");
    index_table(&reader, PROFILE_MAPPING);
    index_table(&reader, PROFILE_LOCATION);
    index_table(&reader, PROFILE_FUNCTION);

    size_t column = choose_column(&reader);
    if (column == SIZE_MAX)
        refuse(&reader, input->text, "this pprof has no type of sample");
    read_times(&reader);
    for (struct field sample; next_field(&reader, &rest, PROFILE_SAMPLE, &sample);)
        read_sample(&reader, sample.bytes, column);
    free(reader.strings);
    free(reader.frames);
    report_index_free(&reader.offsets);
    return !*input->error;
}

/* The format has no mark. But a text does not consist of fields, one of which is a type of sample.
 */
static bool begins_as_pprof(const char *text, size_t size)
{
    struct bytes rest = {text, text + size};
    bool has_type = false;

    for (struct field field; take_field(&rest, &field);) {
        if (field.number > PROFILE_FIELD_MAX)
            return false;
        has_type |= field.number == PROFILE_SAMPLE_TYPE && field.wire == WIRE_BYTES &&
                    field.bytes.at < field.bytes.end && *field.bytes.at == TYPE_NAME << 3;
    }
    return has_type;
}

const struct report_reader report_pprof_reader = {
    {".pprof", ".pb"}, .binary = true, .recognizes = begins_as_pprof, .read = read_pprof};
