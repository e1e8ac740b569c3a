#include "sim/input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int sim_read_file(const char *path, size_t bytes_max, struct sim_text *bytes)
{
    FILE *file = path ? fopen(path, "rbe") : stdin;
    char block[1 << 16];
    struct stat status;

    if (!file)
        return errno;

    bool too_large = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > bytes_max;
    while (!too_large && !feof(file) && !ferror(file)) {
        sim_text_append(bytes, block, fread(block, 1, sizeof block, file));
        too_large = bytes->count > bytes_max;
    }

    int error = ferror(file) ? errno : too_large ? EFBIG : 0;
    if (path)
        fclose(file);
    return error;
}

size_t sim_parse_digits(const char *text, uint64_t *number, bool *overflow)
{
    size_t digits = strspn(text, "0123456789");

    errno = 0;
    *number = digits ? strtoull(text, NULL, 10) : 0;
    if (overflow)
        *overflow = errno == ERANGE;
    return digits;
}

const char *sim_parse_number(const char *text, uint64_t *number)
{
    bool overflow;

    if (!*text || text[sim_parse_digits(text, number, &overflow)])
        return "write a whole number in plain digits";
    return overflow ? "it does not fit in 64 bits" : NULL;
}
