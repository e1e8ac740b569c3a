#include "roster.h"

#include <assert.h>

static struct sim_member *take_oldest_unheld(struct sim_roster *roster)
{
    struct sim_member *member = SIM_OWNER(roster->unheld, struct sim_member, in_unheld);

    sim_list_remove(&roster->unheld, &member->in_unheld);
    roster->unheld_count--;
    sim_map_remove(&roster->by_id, member->id + 1);
    return member;
}

static struct sim_member *take_unused(struct sim_roster *roster, size_t bytes)
{
    if (roster->used == roster->members.count)
        *SIM_PUSH(roster->members) = sim_alloc(1, bytes);

    struct sim_member *member = roster->members.items[roster->used];
    member->roster = roster;
    member->index = (uint32_t)roster->used++;
    return member;
}

void *sim_roster_add(struct sim_roster *roster, size_t bytes)
{
    struct sim_member *member = roster->unheld_count > SIM_ROSTER_REMEMBERED
                                    ? take_oldest_unheld(roster)
                                    : take_unused(roster, bytes);

    member->id = roster->next_id++;
    member->holds = 1;
    if (member->id != member->index)
        *sim_map_at(&roster->by_id, member->id + 1) = member->index;
    return member;
}

void *sim_roster_find(const struct sim_roster *roster, uint64_t id)
{
    if (id < roster->used && roster->members.items[id]->id == id)
        return roster->members.items[id];

    const uint64_t *index = id < roster->next_id ? sim_map_find(&roster->by_id, id + 1) : NULL;
    return index ? roster->members.items[*index] : NULL;
}

void sim_roster_reset(struct sim_roster *roster)
{
    sim_map_free(&roster->by_id);
    *roster = (struct sim_roster){.members = roster->members};
}

void sim_hold(void *object)
{
    struct sim_member *member = object;

    assert(!member || member->holds > 0);
    if (member)
        member->holds++;
}

void sim_let_go(void *object)
{
    struct sim_member *member = object;

    if (member && --member->holds == 0) {
        sim_list_append(&member->roster->unheld, &member->in_unheld);
        member->roster->unheld_count++;
    }
}
