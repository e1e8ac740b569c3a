#include "v8log/write/v8log.h"
#include "cli/spool.h"
#include "views/formats.h"

struct spool {
    FILE *file;
    struct v8log *log; /* NULL once it has ended */
};

static void *watch(const struct subject *subject, const char *title, struct run_request *request)
{
    FILE *file = spool_open();

    if (!file)
        return NULL;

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

    v8log_end(spool->log);
    spool->log = NULL;
    return spool_copy(spool->file, out);
}
