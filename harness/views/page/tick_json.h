/* A tick as the page reads it. */
#ifndef HARNESS_PAGE_TICK_JSON_H
#define HARNESS_PAGE_TICK_JSON_H

#include "views/page/document.h"
#include "views/tick_detail.h"

/* Each returns the index of a part. */
json_t *tick_json_machine(struct page_parts *parts, const struct tick_detail *detail,
                          const struct sim_scenario *scenario);
json_t *tick_json_result(struct page_parts *parts, const struct tick_detail *detail);
json_t *tick_json_call(struct page_parts *parts, const struct detail_call *call);

#endif
