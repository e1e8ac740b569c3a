#include "views/page/kept_ticks.h"

#include "views/page/thinning.h"

static bool is_in_share(const struct kept_ticks *kept, const struct tick *tick)
{
    return thinning_keeps(tick->number - 1, kept->level);
}

static struct tick_detail *detail_in(uint64_t value)
{
    return (struct tick_detail *)(uintptr_t)value;
}

/* For one that has left the share and is not notable: frees it, unless it may yet prove so. */
static void let_go(struct kept_ticks *kept, struct tick_detail *detail)
{
    if (!detail->settled && kept->waiting.count <= KEPT_WAITING_MAX)
        return;
    if (!detail->settled)
        sim_map_remove(&kept->waiting, detail->tick.number);
    tick_detail_free(detail);
}

static void thin(struct kept_ticks *kept)
{
    size_t count = kept->share.count;

    kept->level++;
    kept->share.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct tick_detail *detail = kept->share.items[i];

        if (is_in_share(kept, &detail->tick))
            kept->share.items[kept->share.count++] = detail;
        else if (!sim_map_find(&kept->notable, detail->tick.number))
            let_go(kept, detail);
    }
}

void kept_ticks_capture(struct kept_ticks *kept, const struct code_map *codes,
                        const struct run_event *event)
{
    const struct tick *tick = event->tick;

    if (kept->share.count >= KEPT_SHARE_MAX)
        thin(kept);

    bool shared = is_in_share(kept, tick);
    if (!shared && kept->waiting.count >= KEPT_WAITING_MAX)
        return;

    struct tick_detail *detail = tick_detail_capture(codes, event);
    *sim_map_at(&kept->waiting, tick->number) = (uintptr_t)detail;
    if (shared)
        *SIM_PUSH(kept->share) = detail;
}

void kept_ticks_recapture(struct kept_ticks *kept, const struct code_map *codes,
                          const struct run_event *event)
{
    const uint64_t *waiting = sim_map_find(&kept->waiting, event->tick->number);

    if (!waiting)
        return;

    /* The share may point to the old one, so the two change contents. */
    struct tick_detail *spare = tick_detail_capture(codes, event), present = *spare;

    *spare = *detail_in(*waiting);
    *detail_in(*waiting) = present;
    tick_detail_free(spare);
}

void kept_ticks_settle(struct kept_ticks *kept, const struct run_event *event)
{
    const struct tick *tick = event->judgement->tick;
    enum verdict verdict = event->judgement->verdict;
    const uint64_t *waiting = sim_map_find(&kept->waiting, tick->number);
    bool notable = verdict != VERDICT_EXACT && kept->notable_counts[verdict] < KEPT_NOTABLE_MAX;

    if (!waiting && !notable)
        return;

    struct tick_detail *detail = waiting ? detail_in(*waiting) : tick_detail_recall(event, tick);
    sim_map_remove(&kept->waiting, tick->number);
    tick_detail_settle(detail, event->judgement);
    if (notable) {
        kept->notable_counts[verdict]++;
        *sim_map_at(&kept->notable, tick->number) = (uintptr_t)detail;
    } else if (!is_in_share(kept, tick)) {
        tick_detail_free(detail);
    }
}

static void list_outside_share(tick_detail_list *list, const struct kept_ticks *kept,
                               const struct sim_map *map)
{
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key && !is_in_share(kept, &detail_in(map->slots[i].value)->tick))
            *SIM_PUSH(*list) = detail_in(map->slots[i].value);
}

static int by_number(const void *left, const void *right)
{
    const struct tick_detail *const *a = left, *const *b = right;

    return (*a)->tick.number < (*b)->tick.number ? -1 : *a != *b;
}

tick_detail_list kept_ticks_list(const struct kept_ticks *kept)
{
    tick_detail_list list = {0};

    SIM_EACH (detail, kept->share)
        *SIM_PUSH(list) = *detail;
    list_outside_share(&list, kept, &kept->notable);
    SIM_SORT(list, by_number);
    return list;
}

void kept_ticks_free(struct kept_ticks *kept)
{
    SIM_AUTO tick_detail_list all = kept_ticks_list(kept);

    list_outside_share(&all, kept, &kept->waiting);
    SIM_EACH (detail, all)
        tick_detail_free(*detail);
    free(kept->share.items);
    sim_map_free(&kept->waiting);
    sim_map_free(&kept->notable);
}
