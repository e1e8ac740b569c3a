#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LINKS_MAX = 40
};

/* ---- Leaving no temporary behind ---- */

static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static const char *volatile temporary_path;

static void on_interrupt(int number)
{
    unlink(temporary_path); /* NOLINT(bugprone-signal-handler): POSIX lists it as safe */
    signal(number, SIG_DFL);
    raise(number);
}

static void swap_interrupt_handlers(void (*from)(int), void (*to)(int))
{
    for (size_t i = 0; i < SIM_COUNT(interrupts); i++) {
        struct sigaction action;

        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler == from)
            signal(interrupts[i], to);
    }
}

/* ---- Paths ---- */

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Unlike realpath, it also follows a link to a file that is not there yet. */
static char *follow_links(const char *path)
{
    char *current = sim_copy_string(path);
    char link[PATH_MAX];

    for (int i = 0; i < LINKS_MAX; i++) {
        ssize_t length = readlink(current, link, sizeof link);
        struct sim_text next = {0};

        if (length <= 0)
            break;
        sim_text_append(&next, current, link[0] == '/' ? 0 : folder_length(current));
        sim_text_append(&next, link, (size_t)length);
        free(current);
        current = next.items;
    }
    return current;
}

bool output_is_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

bool output_is_not_input(const char *path, const char *input)
{
    struct stat written, read;

    if (output_is_stdout(path) || stat(path, &written) != 0 || stat(input, &read) != 0 ||
        !S_ISREG(written.st_mode) || !same_file(&written, &read))
        return true;
    program_error("will not write '%s': that would overwrite the input '%s'", path, input);
    return false;
}

/* ---- Writing ---- */

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);

    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(struct output *output, mode_t mode)
{
    output->target = follow_links(output->path);
    sim_text_append(&output->temporary, output->target, folder_length(output->target));
    sim_text_add(&output->temporary, ".profsim-XXXXXX");
    temporary_path = output->temporary.items;
    swap_interrupt_handlers(SIG_DFL, on_interrupt);

    int fd = mkostemp(output->temporary.items, O_CLOEXEC);
    if (fd < 0)
        return NULL;
    fchmod(fd, mode);
    return fdopen(fd, "w");
}

static FILE *open_file(struct output *output)
{
    struct stat old, standard;

    if (stat(output->path, &old) != 0)
        return errno == ENOENT && *output->path ? open_temporary(output, new_file_mode()) : NULL;
    /* As /dev/stdout is. A rename would take the file away from under the shell. */
    if (fstat(STDOUT_FILENO, &standard) == 0 && same_file(&old, &standard))
        return stdout;
    if (!S_ISREG(old.st_mode))
        return fopen(output->path, "we");
    return access(output->path, W_OK) == 0 ? open_temporary(output, old.st_mode & 0777) : NULL;
}

static void forget(struct output *output)
{
    if (output->temporary.count > 0)
        swap_interrupt_handlers(on_interrupt, SIG_DFL);
    free(output->target);
    sim_text_free(&output->temporary);
}

static bool finish(struct output *output, int error)
{
    if (output->temporary.count > 0) {
        if (!error && rename(output->temporary.items, output->target) != 0)
            error = errno;
        if (error)
            unlink(output->temporary.items);
    }
    if (error)
        program_error("cannot write '%s': %s", output->path, strerror(error));
    forget(output);
    return !error;
}

bool output_open(struct output *output, const char *path)
{
    *output = (struct output){.path = path ? path : "-"};
    output->file = output_is_stdout(path) ? stdout : open_file(output);
    if (!output->file)
        finish(output, errno);
    return output->file != NULL;
}

bool output_is_writable(const char *path)
{
    struct output output = {.path = path};
    struct stat status;

    if (output_is_stdout(path))
        return true;
    /* To open and close a pipe would end it for its reader. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return access(path, W_OK) == 0 || finish(&output, errno);
    if (!output_open(&output, path))
        return false;
    if (output.temporary.count > 0) {
        fclose(output.file);
        unlink(output.temporary.items);
    }
    forget(&output);
    return true;
}

/* Returns an errno, or 0. */
static int flush(FILE *file)
{
    if (fflush(file) == 0 && !ferror(file))
        return 0;
    return errno ? errno : EIO;
}

bool output_close(struct output *output, int error)
{
    if (error)
        errno = error; /* which is all that flush can tell of an earlier write */
    if (output->file == stdout)
        return output_flush_stdout() && finish(output, error);
    if (!error)
        error = flush(output->file);
    if (!error && output->temporary.count > 0 && fsync(fileno(output->file)) != 0)
        error = errno;
    if (fclose(output->file) != 0 && !error)
        error = errno;
    return finish(output, error);
}

bool output_write(const char *path, const struct sim_text *text)
{
    struct output output;

    if (!output_open(&output, path))
        return false;
    fwrite(sim_text_string(text), 1, text->count, output.file);
    return output_close(&output, 0);
}

bool output_flush_stdout(void)
{
    static bool failed;
    int error = failed ? 0 : flush(stdout);

    if (error) {
        failed = true;
        program_error("cannot write to standard output: %s", strerror(error));
    }
    return !failed;
}

enum status program_error(const char *format, ...)
{
    struct sim_text message = {0}, line = {0};

    SIM_TEXT_PRINT_ARGUMENTS(&message, format);
    file_error(&line, "profsim", "%s", sim_text_string(&message));
    program_print_errors(&line);
    sim_text_free(&message);
    return STATUS_BAD;
}

void program_print_errors(struct sim_text *text)
{
    fflush(stdout);
    fputs(sim_text_string(text), stderr);
    sim_text_free(text);
}
