#include "cli/compare/input.h"

#include "sim/encoding.h"
#include "sim/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    INPUT_BYTES_MAX = 1 << 30 /* Jansson counts in ints, and a path may name an endless stream. */
};

/* zlib passes on as it is whatever is not gzip. Returns NULL, or what went wrong. */
static const char *read_all(int fd, struct sim_text *bytes)
{
    gzFile file = gzdopen(fd, "rb");
    char block[1 << 16];
    int length, error;
    struct stat status;
    bool too_large = fstat(fd, &status) == 0 && status.st_size > INPUT_BYTES_MAX;

    if (!file)
        sim_out_of_memory();
    while (!too_large && (length = gzread(file, block, sizeof block)) > 0) {
        sim_text_append(bytes, block, (size_t)length);
        too_large = bytes->count > INPUT_BYTES_MAX;
    }

    int cause = errno;
    gzerror(file, &error);
    gzclose(file);
    if (error != Z_OK)
        return error == Z_ERRNO ? strerror(cause) : "its gzip data is damaged or cut short";
    return too_large ? "it is larger than the limit of 1 GiB" : NULL;
}

bool compare_load(struct sim_source *source, struct sim_arena *arena, struct sim_text *errors)
{
    int fd = strcmp(source->path, "-") == 0 ? dup(STDIN_FILENO)
                                            : open(source->path, O_RDONLY | O_CLOEXEC);
    struct sim_text bytes = {0};
    const char *fault = fd < 0 ? strerror(errno) : read_all(fd, &bytes);

    if (fault)
        sim_source_error(errors, source, (struct sim_place){0}, "cannot read it: %s", fault);
    else
        sim_decode(source, arena, sim_text_string(&bytes), bytes.count);
    sim_text_free(&bytes);
    return !fault;
}

static bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), wanted = strlen(extension);

    if (length > 3 && strcasecmp(path + length - 3, ".gz") == 0)
        length -= 3;
    return length >= wanted && strncasecmp(path + length - wanted, extension, wanted) == 0;
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

enum compare_kind compare_kind_of(const struct sim_source *source)
{
    static const struct {
        const char *extension;
        enum compare_kind kind;
    } known[] = {{".folded", COMPARE_FOLDED},
                 {".collapsed", COMPARE_FOLDED},
                 {".cpuprofile", COMPARE_CPUPROFILE},
                 {".yaml", COMPARE_SCENARIO},
                 {".yml", COMPARE_SCENARIO}};
    const char *text = skip_space(source->text);

    for (size_t i = 0; i < SIM_COUNT(known); i++)
        if (has_extension(source->path, known[i].extension))
            return known[i].kind;
    /* A brace is not enough, since PHP's stacks begin with {main}. */
    if (*text == '{' && *skip_space(text + 1) == '"')
        return COMPARE_CPUPROFILE;
    for (const char *key = text; (key = strstr(key, "isolates:")); key++)
        if ((key == text || key[-1] == '\n') && strchr(" \t\r\n", key[strlen("isolates:")]))
            return COMPARE_SCENARIO;
    return COMPARE_FOLDED;
}
