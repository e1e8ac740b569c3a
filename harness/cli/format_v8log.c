/* The log is written as the run goes, in constant memory. It waits in a nameless file, so that a
 * run that crashes or a title that does not exist leaves nothing behind. */
#include "cli/formats.h"
#include "v8out/v8log.h"

#include <errno.h>
#include <string.h>

struct spool {
    FILE *file;
    struct v8log *log; /* NULL once it has ended */
};

static void *watch(const struct subject *subject, const char *title, struct run_request *request)
{
    FILE *file = tmpfile();

    if (!file) {
        program_error("cannot make a temporary file: %s", strerror(errno));
        return NULL;
    }

    struct spool *spool = sim_alloc(1, sizeof *spool);
    *spool = (struct spool){file, v8log_begin(file, subject->scenario, title)};
    request->observer = &v8log_observer;
    request->observer_data = spool->log;
    return spool;
}

static void release(void *watched)
{
    struct spool *spool = watched;

    if (spool->log)
        v8log_end(spool->log);
    fclose(spool->file);
    free(spool);
}

const struct format_watcher format_v8log_watcher = {watch, release};

bool format_v8log(FILE *out, const struct format_input *input)
{
    struct spool *spool = input->watched;
    char block[1 << 16];

    v8log_end(spool->log);
    spool->log = NULL;
    if (fseek(spool->file, 0, SEEK_SET) != 0)
        return false;
    while (!feof(spool->file) && !ferror(spool->file) && !ferror(out))
        fwrite(block, 1, fread(block, 1, sizeof block, spool->file), out);
    return !ferror(spool->file) && !ferror(out);
}
