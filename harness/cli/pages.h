/* Pages as files. Each of these says why before it returns false. */
#ifndef HARNESS_PAGES_H
#define HARNESS_PAGES_H

#include "suite/outcome.h"

#include <jansson.h>

/* Takes the data, and writes by rename. */
bool page_write_file(const char *path, json_t *data);

/* The results of `check` as a folder: index.html, and failure-N.html for the Nth failure. */
struct result_pages {
    const char *folder;
    json_t *results;
    size_t failure_count;
};

/* Makes the folder if it is missing. Whatever else it holds is left alone. */
bool result_pages_begin(struct result_pages *pages, const char *folder);
bool result_pages_add(struct result_pages *pages, const char *path, const struct outcome *outcome);
bool result_pages_write_index(const struct result_pages *pages);
void result_pages_free(struct result_pages *pages);

#endif
