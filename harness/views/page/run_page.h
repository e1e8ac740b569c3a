/* The data of the page that shows a run, or an imported profile. */
#ifndef HARNESS_RUN_PAGE_H
#define HARNESS_RUN_PAGE_H

#include "views/page/document.h"
#include "views/page/tally.h"
#include "views/view.h"

/* Takes the timeline. An import has no tally. */
json_t *run_page_json(const struct showing *showing, json_t *timeline, const struct tally *tally);

#endif
