#include "suite/golden.h"

#include "report/write.h"
#include "sim/encoding.h"
#include "sim/input.h"
#include "suite/discover.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define HEADER "profsim golden "
#define COUNTERS "\ncounters\n"
#define VERDICTS "\nverdicts\n"
#define ZEROS "  zero:"

enum {
    VERSION = 1,
    ZEROS_WIDTH = 80,
    BYTES_MAX = 1 << 30,
};

void golden_add_path(struct sim_text *out, const struct subject *subject)
{
    sim_text_append(out, subject->path, discover_stem_length(subject->path));
    if (strcmp(subject->adapter->name, subject_own_profiler(subject)) != 0)
        sim_text_printf(out, ".%s", subject->adapter->name);
    sim_text_add(out, ".golden");
}

/* ---- Writing ---- */

static bool write_profile(FILE *out, const struct report_profile *profile)
{
    fputs("\nprofile ", out);
    report_write_quoted(out, profile->title);
    fputs(" of ", out);
    report_write_quoted(out, profile->isolate);
    fputs("\n", out);
    return report_write_lines(out, profile);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct run_counter *)a)->name, ((const struct run_counter *)b)->name);
}

/* Sorted, so that the order in which an adapter lists its counters is no part of a golden. */
static void write_counters(FILE *out, const struct run_result *result)
{
    SIM_AUTO SIM_ARRAY(struct run_counter) sorted = {0};
    size_t column = 0;

    SIM_EACH (counter, result->counters)
        *SIM_PUSH(sorted) = *counter;
    SIM_SORT(sorted, by_name);

    fputs(COUNTERS, out);
    SIM_EACH (counter, sorted)
        if (counter->count)
            fprintf(out, "  %s %" PRIu64 "\n", counter->name, counter->count);
    SIM_EACH (counter, sorted) {
        if (counter->count)
            continue;
        if (column == 0 || column + 1 + strlen(counter->name) > ZEROS_WIDTH) {
            fprintf(out, "%s" ZEROS, column ? "\n" : "");
            column = strlen(ZEROS);
        }
        fprintf(out, " %s", counter->name);
        column += 1 + strlen(counter->name);
    }
    fputs(column ? "\n" : "", out);
}

static void write_judgement(FILE *out, const struct run_result *result)
{
    fputs(VERDICTS, out);
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        fprintf(out, "  %s %" PRIu64 "\n", verdict_names[i], result->verdicts.all[i]);
    if (run_failed(result))
        fputs("\nchecks\n", out);
    for (size_t i = 0; i < CHECK_COUNT; i++)
        if (result->violations[i].count)
            fprintf(out, "  %s %" PRIu64 "\n", check_names[i], result->violations[i].count);
}

void golden_add_run(struct sim_text *out, const char *profiler, const struct run_result *result)
{
    SIM_AUTO char *bytes = NULL;
    size_t size = 0;
    FILE *file = sim_allocated(open_memstream(&bytes, &size));
    bool whole = true;

    fprintf(file, HEADER "%d\nprofiler %s\n", VERSION, profiler);
    SIM_EACH (profile, result->profiles)
        whole &= write_profile(file, profile->sampled);
    write_judgement(file, result);
    write_counters(file, result);
    if (!whole || ferror(file) || fclose(file) != 0)
        sim_out_of_memory();
    sim_text_append(out, bytes, size);
}

/* ---- Reading ---- */

static void normalize(const char *bytes, size_t size, struct sim_text *text)
{
    struct sim_arena arena = {0};
    struct sim_source decoded;

    sim_decode(&decoded, &arena, bytes, size);
    bytes = decoded.text;

    const char *end = bytes + decoded.size;
    while (bytes < end) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t length = (size_t)((newline ? newline : end) - bytes);

        while (length > 0 && isspace((unsigned char)bytes[length - 1]))
            length--;
        sim_text_append(text, bytes, length);
        sim_text_add(text, "\n");
        bytes = newline ? newline + 1 : end;
    }
    sim_arena_free(&arena);
}

enum golden_state golden_parse(const char *path, const char *bytes, size_t size,
                               struct sim_text *text, struct sim_text *errors)
{
    normalize(bytes, size, text);

    struct sim_source source = {.path = path, .text = sim_text_string(text), .size = text->count};
    bool has_header = strncmp(source.text, HEADER, strlen(HEADER)) == 0;
    const char *number = has_header ? source.text + strlen(HEADER) : "";
    uint64_t version;
    size_t digits = sim_parse_digits(number, &version, NULL);

    if (version > VERSION) {
        sim_source_error(errors, &source, (struct sim_place){1, sizeof HEADER, (uint32_t)digits},
                         "this golden is from a newer profsim; this one reads version %d", VERSION);
        return GOLDEN_UNREADABLE;
    }
    if (version == VERSION && number[digits] == '\n' && strlen(source.text) == text->count)
        return GOLDEN_SOUND;
    sim_source_error(errors, &source, (struct sim_place){1, 1, 1},
                     "a golden is text that begins '" HEADER "%d'; --update writes it afresh",
                     VERSION);
    return GOLDEN_DAMAGED;
}

enum golden_state golden_read(const char *path, struct sim_text *text, struct sim_text *errors)
{
    SIM_AUTO struct sim_text bytes = {0};
    struct stat status;
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    int error = special ? 0 : sim_read_file(path, BYTES_MAX, &bytes);

    if (error == ENOENT)
        return GOLDEN_MISSING;
    if (!special && !error)
        return golden_parse(path, sim_text_string(&bytes), bytes.count, text, errors);
    file_error(errors, path, "cannot read this golden: %s",
               special          ? "it is not a regular file"
               : error == EFBIG ? "it is larger than the limit of 1 GiB"
                                : strerror(error));
    return GOLDEN_UNREADABLE;
}

/* ---- Comparing ---- */

/* Respells the section as a line "NAME COUNT" for every counter, between newlines. */
static void spell_out_counters(const char *section, struct sim_text *out)
{
    char *copy = sim_copy_string(section), *lines, *words;

    sim_text_add(out, "\n");
    for (char *line = strtok_r(copy, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        if (strncmp(line, ZEROS, strlen(ZEROS)) != 0) {
            sim_text_printf(out, "%s\n", line);
            continue;
        }
        line += strlen(ZEROS);
        for (char *name = strtok_r(line, " ", &words); name; name = strtok_r(NULL, " ", &words))
            sim_text_printf(out, "  %s 0\n", name);
    }
    free(copy);
}

/* Adds the name of each that does not. */
static bool counters_match(const char *stored_section, const char *actual_section,
                           struct sim_text *names)
{
    SIM_AUTO struct sim_text stored = {0}, actual = {0};

    spell_out_counters(stored_section, &stored);
    spell_out_counters(actual_section, &actual);

    bool match = stored.count > 1 || actual.count == 1; /* one that was cut short there does not */
    for (const char *line = stored.items; line[1]; line = strchr(line + 1, '\n')) {
        const char *name = line + 1 + strspn(line + 1, " ");

        if (memmem(actual.items, actual.count, line, strcspn(line + 1, "\n") + 2))
            continue;
        sim_text_printf(names, " %.*s", (int)strcspn(name, " \n"), name);
        match = false;
    }
    return match;
}

/* These sections come last, so the last such heading is theirs whatever a function is named. */
static size_t length_through(const char *text, const char *heading)
{
    size_t length = strlen(text);

    for (const char *found = text; (found = strstr(found, heading)); found++)
        length = (size_t)(found - text) + strlen(heading);
    return length;
}

bool golden_matches(const char *stored, const char *actual)
{
    size_t length = length_through(actual, COUNTERS);
    SIM_AUTO struct sim_text names = {0};

    return strncmp(stored, actual, length) == 0 &&
           counters_match(stored + length, actual + length, &names);
}

bool golden_sum_up(struct sim_text *out, const char *stored, const char *actual)
{
    size_t length = length_through(actual, COUNTERS);
    SIM_AUTO struct sim_text names = {0};

    if (strncmp(stored, actual, length) != 0) {
        bool same_profile = strncmp(stored, actual, length_through(actual, VERDICTS)) == 0;

        sim_text_add(out, same_profile ? "the verdicts or checks changed" : "the profile changed");
        return false;
    }
    counters_match(stored + length, actual + length, &names);
    sim_text_add(out, names.count ? "counters only:" : "counters only");
    sim_text_add_printable(out, sim_text_string(&names));
    return true;
}
