/* Gathers the timeline of a run as it goes, in bounded memory. */
#ifndef HARNESS_WATCH_H
#define HARNESS_WATCH_H

#include "run/event.h"
#include "views/page/document.h"

#define PAGE_EVENTS                                                                       \
    (EVENTS_OF_SIGNALS | EVENT_BIT(SIM_THREAD_ENDED) | EVENT_BIT(EVENT_CODE) |            \
     EVENT_BIT(EVENT_TRUTH) | EVENT_BIT(EVENT_STARTING) | EVENT_BIT(EVENT_START_FAILED) | \
     EVENT_BIT(EVENT_STOPPED) | EVENT_BIT(EVENT_TICK) | EVENT_BIT(EVENT_VERDICT) |        \
     EVENT_BIT(EVENT_END))

struct page_watch *page_watch_create(const struct run *run);
void page_watch_on_event(struct page_watch *watch, const struct run_event *event);
json_t *page_watch_timeline(const struct page_watch *watch);
void page_watch_free(struct page_watch *watch); /* which may be NULL */

#endif
