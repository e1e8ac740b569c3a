/* Gathers the timeline of a run as it goes, in bounded memory. */
#ifndef HARNESS_PAGE_WATCH_H
#define HARNESS_PAGE_WATCH_H

#include "run/observer.h"
#include "views/page/document.h"

/* Its data is a watch. */
extern const struct run_observer page_observer;

struct page_watch *page_watch_create(const struct sim_scenario *scenario);
/* Takes the threads and the signals that are left up to the end of the run. */
void page_watch_end(struct page_watch *watch, uint64_t end_ns);
json_t *page_watch_timeline(const struct page_watch *watch);
void page_watch_free(struct page_watch *watch);

#endif
