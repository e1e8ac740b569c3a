/* The table of formats, and what their readers share. */
#include "report/read.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

extern const struct report_reader report_json_reader, report_pprof_reader;

static const struct report_reader *const readers[] = {&report_pprof_reader, &report_json_reader,
                                                      &report_folded_reader, NULL};

#define KIND(beginning, what)                  \
    {                                          \
        beginning, sizeof(beginning) - 1, what \
    }

static const struct {
    const char *beginning;
    size_t size;
    const char *what;
} other_kinds[] = {
    KIND("\0\0\0\0\0\0\0\0\3\0\0\0",
         "gperftools' own format; 'pprof -proto PROGRAM FILE' converts it"),
    KIND("PERFILE2", "perf.data; turn the output of 'perf script' into folded stacks"),
    KIND("FLR\0", "a Java Flight Recorder file; convert it to folded stacks"),
    KIND("\177ELF", "a program or a library, not a profile"),
    KIND("PK\3\4", "a zip archive; unpack it first"),
    KIND("\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"),
    KIND("\3757zXZ\0", "compressed with xz; unpack it first"),
    KIND("BZh91AY", "compressed with bzip2; unpack it first"),
    KIND("\x1f\x8b", "gzipped twice; unpack it first"),
    KIND("<!doctype", "a web page or a drawing; give the profile that it was made from"),
    KIND("<?xml", "XML, such as a flame graph; give the profile that it was made from"),
    KIND("Profile \"", "profsim's own --format text, which is for people; write --format folded"),
    KIND("profsim golden ", "a golden; give its scenario"),
    KIND("Statistical profiling result", "the output of node --prof-process; give the log itself"),
};

const char *report_other_kind(const char *bytes, size_t size)
{
    for (size_t i = 0; i < sizeof other_kinds / sizeof *other_kinds; i++) {
        const char *beginning = other_kinds[i].beginning;
        size_t length = other_kinds[i].size;

        if (size >= length && (*beginning == '<' ? strncasecmp(bytes, beginning, length)
                                                 : memcmp(bytes, beginning, length)) == 0)
            return other_kinds[i].what;
    }
    return NULL;
}

bool report_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), wanted = strlen(extension);

    if (length > 3 && strcasecmp(path + length - 3, ".gz") == 0)
        length -= 3;
    return length >= wanted && strncasecmp(path + length - wanted, extension, wanted) == 0;
}

const struct report_reader *report_reader_of(const char *path, const char *text, size_t size)
{
    const struct report_reader *by_name = NULL;

    for (const struct report_reader *const *row = readers, *reader; (reader = *row); row++) {
        if (reader->recognizes && reader->recognizes(text, size))
            return reader;
        for (size_t i = 0; i < sizeof reader->extensions / sizeof *reader->extensions; i++)
            if (reader->extensions[i] && report_has_extension(path, reader->extensions[i]))
                by_name = reader;
    }
    return by_name;
}

struct report_profile *report_read(const struct report_reader *reader, struct report_input *input)
{
    struct report_profile *profile = report_profile_create(input->title, "");

    if (profile && reader->read(input, profile) && !profile->failed)
        return profile;
    if (!profile || profile->failed)
        *input->error = '\0';
    report_profile_free(profile);
    return NULL;
}

bool report_refuse(struct report_input *input, const char *at, const char *format, ...)
{
    va_list values;

    input->error_offset = (size_t)(at - input->text);
    va_start(values, format);
    vsnprintf(input->error, sizeof input->error, format, values);
    va_end(values);
    return false;
}
