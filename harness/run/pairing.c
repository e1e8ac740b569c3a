/* A stack may be true of several kinds of delivery, and the other way round, so taking the first
 * that fits could blame a sound profiler. This is a maximum flow, found by augmenting paths. */
#include "run/pairing.h"

/* Deliveries that no sample can tell apart. */
struct group {
    struct awaited **members;
    uint64_t count, left;
    uint64_t visit;
    SIM_ARRAY(size_t) edges;
};

struct edge {
    size_t total;
    struct group *group;
    enum verdict verdict;
    uint64_t flow;
};

struct pairing {
    const struct judge_rules *rules;
    total_list *totals;
    SIM_ARRAY(struct group) groups;
    SIM_ARRAY(struct edge) edges; /* sorted by total */
    size_t *first_edge;           /* by total, and one more */
    enum verdict worst;           /* that may be used */
    uint64_t visit;
};

#define COMPARE(field)        \
    if (a->field != b->field) \
    return a->field < b->field ? -1 : 1

/* Those that have an excuse come last, and so are the ones left over. */
static int by_truth(const struct awaited *a, const struct awaited *b)
{
    COMPARE(optional);
    COMPARE(tick.corrupted);
    COMPARE(tick.truth.stack);
    COMPARE(tick.truth.other_stack);
    COMPARE(tick.truth.line);
    COMPARE(tick.truth.idleness);
    COMPARE(tick.truth.collecting);
    return 0;
}

static int by_truth_and_age(const void *left, const void *right)
{
    const struct awaited *a = *(struct awaited *const *)left;
    const struct awaited *b = *(struct awaited *const *)right;
    int order = by_truth(a, b);

    return order ? order : (a > b) - (a < b);
}

static void add_groups(struct pairing *pairing, struct awaited **sorted, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_truth(sorted[i - 1], sorted[i]) != 0)
            *SIM_PUSH(pairing->groups) = (struct group){.members = &sorted[i]};
        SIM_LAST(pairing->groups)->left = ++SIM_LAST(pairing->groups)->count;
    }
}

static void add_edges(struct pairing *pairing, size_t total)
{
    const struct profsim_sample *sample = &pairing->totals->items[total].sample;

    SIM_EACH (group, pairing->groups) {
        enum verdict verdict = judge(pairing->rules, &group->members[0]->tick.truth, sample);

        if (verdict == VERDICT_WRONG)
            continue;
        *SIM_PUSH(group->edges) = pairing->edges.count;
        *SIM_PUSH(pairing->edges) = (struct edge){total, group, verdict, 0};
    }
    pairing->first_edge[total + 1] = pairing->edges.count;
}

static uint64_t push(struct pairing *pairing, size_t total, uint64_t most);

/* Frees places in a full group by sending those who hold them elsewhere. Returns how many. */
static uint64_t displace(struct pairing *pairing, struct group *group, uint64_t most)
{
    if (group->visit == pairing->visit)
        return 0;
    group->visit = pairing->visit;
    SIM_EACH (index, group->edges) {
        struct edge *held = &pairing->edges.items[*index];
        uint64_t moved = held->flow ? push(pairing, held->total, SIM_MIN(most, held->flow)) : 0;

        held->flow -= moved;
        if (moved)
            return moved;
    }
    return 0;
}

/* Finds places for up to `most` of a total's samples, along one path. Returns for how many. */
static uint64_t push(struct pairing *pairing, size_t total, uint64_t most)
{
    for (size_t i = pairing->first_edge[total]; i < pairing->first_edge[total + 1]; i++) {
        struct edge *edge = &pairing->edges.items[i];

        if (edge->verdict > pairing->worst)
            continue;

        uint64_t placed = SIM_MIN(most, edge->group->left);
        edge->group->left -= placed;
        if (!placed)
            placed = displace(pairing, edge->group, most);
        edge->flow += placed;
        if (placed)
            return placed;
    }
    return 0;
}

static void fill(struct pairing *pairing)
{
    for (size_t total = 0; total < pairing->totals->count; total++) {
        uint64_t *count = &pairing->totals->items[total].count;

        for (uint64_t placed = 1; *count && placed; *count -= placed) {
            pairing->visit++;
            placed = push(pairing, total, *count);
        }
    }
}

static void hand_out(const struct pairing *pairing, const struct group *group)
{
    struct awaited **member = group->members;

    SIM_EACH (index, group->edges) {
        const struct edge *edge = &pairing->edges.items[*index];

        for (uint64_t i = 0; i < edge->flow; i++, member++) {
            (*member)->total = &pairing->totals->items[edge->total];
            (*member)->verdict = edge->verdict;
        }
    }
}

void pair_totals(const struct judge_rules *rules, total_list *totals, awaited_list *deliveries)
{
    size_t count = deliveries->count;
    SIM_AUTO struct awaited **sorted = sim_alloc(count, sizeof(struct awaited *));
    struct pairing pairing = {rules, totals,
                              .first_edge = sim_alloc(totals->count + 1, sizeof(size_t))};

    for (size_t i = 0; i < count; i++)
        sorted[i] = &deliveries->items[i];
    qsort(sorted, count, sizeof(struct awaited *), by_truth_and_age);
    add_groups(&pairing, sorted, count);
    for (size_t total = 0; total < totals->count; total++)
        add_edges(&pairing, total);
    for (; pairing.worst < VERDICT_WRONG; pairing.worst++)
        fill(&pairing);
    SIM_EACH (group, pairing.groups) {
        hand_out(&pairing, group);
        free(group->edges.items);
    }
    free(pairing.groups.items);
    free(pairing.edges.items);
    free(pairing.first_edge);
}
