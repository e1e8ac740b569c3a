#include "cli/pages.h"

#include "cli/output.h"
#include "views/page/document.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool page_write_file(const char *path, json_t *data)
{
    struct output output;

    if (output_open(&output, path))
        return output_close(&output, page_write(output.file, data) ? 0 : errno);
    json_decref(data);
    return false;
}

/* A parent that cannot be made shows as the error of the folder itself. */
static void make_parents(const char *folder)
{
    SIM_AUTO char *path = sim_copy_string(folder);

    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
}

bool result_pages_begin(struct result_pages *pages, const char *folder)
{
    make_parents(folder);

    int error = mkdir(folder, 0777) == 0 ? 0 : errno;
    struct stat status;

    if (error && (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode))) {
        program_error("cannot make the folder '%s': %s", folder, strerror(error));
        return false;
    }
    *pages = (struct result_pages){.folder = folder, .results = json_array()};

    SIM_AUTO struct sim_text index = {0};
    sim_text_printf(&index, "%s/index.html", folder);
    return output_is_writable(index.items);
}

static bool write_page(const struct result_pages *pages, const char *name, json_t *data)
{
    SIM_AUTO struct sim_text path = {0};

    sim_text_printf(&path, "%s/%s", pages->folder, name);

    return page_write_file(path.items, data);
}

static json_t *failure_json(const char *path, const struct outcome *outcome)
{
    SIM_AUTO struct sim_text text = {0};

    sim_text_add(&text, sim_text_string(&outcome->failures));
    sim_text_add(&text, sim_text_string(&outcome->errors));

    return json_pack("{ss so so so so so}", "kind", "failure", "title", report_json_string(path),
                     "reasons", page_text(&outcome->reasons), "text", page_text(&text), "golden",
                     page_text(&outcome->stored), "actual", page_text(&outcome->golden));
}

bool result_pages_add(struct result_pages *pages, const char *path, const struct outcome *outcome)
{
    bool failed = outcome->status != STATUS_OK;
    char name[sizeof "failure-18446744073709551615.html"];

    pages->failure_count += failed;
    snprintf(name, sizeof name, "failure-%zu.html", pages->failure_count);
    json_array_append_new(pages->results,
                          json_pack("{so so ss?}", "path", report_json_string(path), "reasons",
                                    page_text(&outcome->reasons), "page", failed ? name : NULL));
    return !failed || write_page(pages, name, failure_json(path, outcome));
}

bool result_pages_write_index(const struct result_pages *pages)
{
    return write_page(pages, "index.html",
                      json_pack("{ss ss sO}", "kind", "index", "title", "Check results", "results",
                                pages->results));
}

void result_pages_free(struct result_pages *pages)
{
    json_decref(pages->results);
}
