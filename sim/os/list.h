/* An intrusive, circular list. Its head is one pointer, NULL when empty, so it fits inside a
 * guest's statically initialised mutex. */
#ifndef SIM_OS_LIST_H
#define SIM_OS_LIST_H

#include <stddef.h>

struct sim_link {
    struct sim_link *previous, *next;
};

#define SIM_OWNER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

static inline void sim_list_append(struct sim_link **head, struct sim_link *link)
{
    if (!*head) {
        *head = link->previous = link->next = link;
        return;
    }
    *link = (struct sim_link){.previous = (*head)->previous, .next = *head};
    link->previous->next = link->next->previous = link;
}

static inline void sim_list_prepend(struct sim_link **head, struct sim_link *link)
{
    sim_list_append(head, link);
    *head = link;
}

static inline void sim_list_remove(struct sim_link **head, struct sim_link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
    if (*head == link)
        *head = link->next == link ? NULL : link->next;
}

/* Returns NULL after the last. */
static inline struct sim_link *sim_list_next(const struct sim_link *head,
                                             const struct sim_link *link)
{
    return link->next == head ? NULL : link->next;
}

#endif
