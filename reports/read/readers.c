/* The table of formats, and what their readers share. */
#include "model/storage.h"
#include "report/read.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    INPUT_BYTES_MAX = 1 << 30, /* Jansson counts in ints, and a path may name an endless stream. */
    BLOCK_BYTES = 1 << 16
};

extern const struct report_reader report_cpuprofile_reader;

static const struct report_reader *const readers[] = {&report_folded_reader,
                                                      &report_cpuprofile_reader, NULL};

bool report_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), wanted = strlen(extension);

    if (length > 3 && strcasecmp(path + length - 3, ".gz") == 0)
        length -= 3;
    return length >= wanted && strncasecmp(path + length - wanted, extension, wanted) == 0;
}

const struct report_reader *report_reader_of(const char *path, const char *text)
{
    const struct report_reader *by_text = NULL;

    for (const struct report_reader *const *row = readers, *reader; (reader = *row); row++) {
        for (size_t i = 0; i < sizeof reader->extensions / sizeof *reader->extensions; i++)
            if (reader->extensions[i] && report_has_extension(path, reader->extensions[i]))
                return reader;
        if (!by_text && reader->recognizes && reader->recognizes(text))
            by_text = reader;
    }
    return by_text;
}

/* zlib passes on as it is whatever is not gzip. */
const char *report_load(const char *path, char **bytes, size_t *size)
{
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    bool too_large = fd >= 0 && fstat(fd, &status) == 0 && status.st_size > INPUT_BYTES_MAX;
    gzFile file = gzdopen(fd, "rb");
    uint8_t *buffer = NULL;
    size_t capacity = 0;
    int length = 1, error;

    *bytes = NULL;
    if (!file)
        return strerror(errno);
    for (*size = 0; !too_large && report_reserve(&buffer, &capacity, *size + BLOCK_BYTES) &&
                    (length = gzread(file, buffer + *size, BLOCK_BYTES)) > 0;)
        too_large = (*size += (size_t)length) > INPUT_BYTES_MAX;

    int cause = errno;
    *bytes = (char *)buffer;
    gzerror(file, &error);
    gzclose(file);
    if (error != Z_OK)
        return error == Z_ERRNO ? strerror(cause) : "its gzip data is damaged or cut short";
    if (too_large)
        return "it is larger than the limit of 1 GiB";
    return length > 0 ? strerror(ENOMEM) : NULL;
}

struct report_profile *report_read(const struct report_reader *reader, struct report_input *input)
{
    struct report_profile *profile = report_profile_create("", "");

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
