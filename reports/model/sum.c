/* Adding profiles together. */
#include "model/storage.h"

#include <stdlib.h>
#include <string.h>

struct part {
    const struct report_profile *profile;
    uint32_t *ids; /* of its nodes, in the sum */
    struct report_cursor cursor;
};

static void add_info(struct report_profile *sum, const struct report_profile *source)
{
    struct report_profile_storage *storage = sum->storage;
    uint64_t interval_ns = source->interval_ns ? source->interval_ns : sum->interval_ns;

    storage->mixed_intervals |=
        source->storage->mixed_intervals || (sum->interval_ns && sum->interval_ns != interval_ns);
    sum->interval_ns = storage->mixed_intervals ? 0 : interval_ns;
    if (!(storage->has_span || sum->end_ns) || source->start_ns < sum->start_ns)
        sum->start_ns = source->start_ns;
    if (source->end_ns > sum->end_ns)
        sum->end_ns = source->end_ns;
    storage->has_span = true;
    sum->lost += source->lost;

    for (size_t i = 0; i < sizeof sum->state_hits / sizeof(uint64_t); i++)
        sum->state_hits[i] += source->state_hits[i];
    for (size_t i = 0; i < sizeof sum->tag_hits / sizeof(uint64_t); i++)
        sum->tag_hits[i] += source->tag_hits[i];
    if (source->state_name_count > sum->state_name_count) {
        sum->state_names = source->state_names;
        sum->state_name_count = source->state_name_count;
    }
    if (source->tag_name_count > sum->tag_name_count) {
        sum->tag_names = source->tag_names;
        sum->tag_name_count = source->tag_name_count;
    }
}

static bool add_tree(struct report_profile *sum, struct part *part, bool under_title)
{
    const struct report_profile *source = part->profile;
    struct prof_function title = {.name = source->title, .kind = PROF_SYNTHETIC};

    part->ids = calloc(source->node_count, sizeof *part->ids);
    if (!part->ids || source->failed)
        return false;
    if (under_title)
        part->ids[REPORT_ROOT] = report_profile_child(sum, REPORT_ROOT, &title, 0);
    for (uint32_t id = 0; id < source->node_count; id++) {
        struct prof_node node = report_profile_node(source, id);

        if (id != REPORT_ROOT)
            part->ids[id] =
                report_profile_child(sum, part->ids[node.parent], node.function, node.call_line);
        report_profile_add(sum, part->ids[id], &node);
    }
    return true;
}

/* At equal times the part that was given first comes first. */
static bool earlier(const struct part *a, const struct part *b)
{
    uint64_t a_ns = a->cursor.sample.time_ns, b_ns = b->cursor.sample.time_ns;

    return a_ns != b_ns ? a_ns < b_ns : a < b;
}

static void sift_down(struct part **heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        struct part *part = heap[at];

        if (child + 1 < count && earlier(heap[child + 1], heap[child]))
            child++;
        if (earlier(part, heap[child]))
            return;
        heap[at] = heap[child];
        heap[child] = part;
    }
}

static bool merge_samples(struct report_profile *sum, struct part *parts, size_t count)
{
    struct part **heap = calloc(count + 1, sizeof *heap);
    size_t live = 0;

    if (!heap)
        return false;
    for (size_t i = 0; i < count; i++)
        if (report_profile_next(parts[i].profile, &parts[i].cursor))
            heap[live++] = &parts[i];
    for (size_t i = live / 2; i-- > 0;)
        sift_down(heap, live, i);

    while (live) {
        struct part *first = heap[0];
        struct report_sample sample = first->cursor.sample;

        sample.node = first->ids[sample.node];
        report_profile_list(sum, &sample);
        if (!report_profile_next(first->profile, &first->cursor))
            heap[0] = heap[--live];
        sift_down(heap, live, 0);
    }
    free(heap);
    return true;
}

void report_profile_merge(struct report_profile *profile, const struct report_profile *source,
                          bool with_list)
{
    struct part part = {.profile = source};

    add_info(profile, source);
    if (!add_tree(profile, &part, false) || (with_list && !merge_samples(profile, &part, 1)))
        profile->failed = true;
    free(part.ids);
}

/* Viewers weigh a sample by the time until the next, so lost ticks go where the list has gaps. */
static void list_with_losses(struct report_profile *shown, const struct report_profile *source,
                             uint32_t node)
{
    uint64_t left = source->lost, last_ns = source->start_ns, step_ns = source->interval_ns;
    struct report_cursor at = {0};

    for (bool more = source->listed_count > 0; more; last_ns = at.sample.time_ns) {
        more = report_profile_next(source, &at);

        uint64_t until_ns = more ? at.sample.time_ns : source->end_ns + step_ns / 2;

        for (; left > 0 && step_ns && last_ns + step_ns + step_ns / 2 <= until_ns; left--)
            report_profile_list(shown, &(struct report_sample){last_ns += step_ns, .node = node});
        if (more)
            report_profile_list(shown, &at.sample);
    }
}

bool report_profile_show_losses(struct report_profile **profile)
{
    static const struct prof_function lost = {.name = REPORT_LOST, .kind = PROF_SYNTHETIC};
    struct report_profile *source = *profile;

    if (source->lost == 0)
        return true;

    struct report_profile *shown = report_profile_create(source->title, source->isolate);
    if (!shown)
        return false;
    report_profile_merge(shown, source, false); /* The nodes keep their ids. */

    uint32_t node = report_profile_child(shown, REPORT_ROOT, &lost, 0);
    report_profile_hit(shown, node, 0, source->lost);
    list_with_losses(shown, source, node);
    shown->lost = 0;

    bool ok = !shown->failed;
    *profile = ok ? shown : source;
    report_profile_free(ok ? source : shown);
    return ok;
}

static const char *common_isolate(const struct report_profile *const *profiles, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (strcmp(profiles[i]->isolate, profiles[0]->isolate) != 0)
            return "";
    return count ? profiles[0]->isolate : "";
}

struct report_profile *report_profile_sum(const char *title,
                                          const struct report_profile *const *profiles,
                                          size_t count, bool under_titles)
{
    struct report_profile *sum = report_profile_create(title, common_isolate(profiles, count));
    struct part *parts = calloc(count + 1, sizeof *parts);
    bool ok = sum && parts;

    for (size_t i = 0; ok && i < count; i++) {
        parts[i].profile = profiles[i];
        add_info(sum, profiles[i]);
        ok = add_tree(sum, &parts[i], under_titles);
    }
    ok = ok && merge_samples(sum, parts, count) && !sum->failed;

    for (size_t i = 0; parts && i < count; i++)
        free(parts[i].ids);
    free(parts);
    if (ok)
        return sum;
    report_profile_free(sum);
    return NULL;
}
