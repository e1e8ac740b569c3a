#include "sharing.h"

#include "event.h"
#include "fiber.h"
#include "shadow.h"
#include "sim/map.h"
#include "thread.h"
#include "weak.h"

#include <stdio.h>
#include <string.h>

enum {
    WORD_BYTES = 8,
    RANGE_BYTES_MAX = 256, /* of a longer access, the rest is passed over */
    ACCESSES_KEPT = 4
};

struct access {
    uint32_t site;    /* an index in `sites` */
    uint32_t context; /* twice the thread's id, and one more in a handler */
    struct sim_stamp stamp;
    uint8_t bytes; /* a bit for each; 0 if there was no access */
    enum {
        READ,
        WRITE,
        FREE
    } kind;
};

struct word {
    struct sim_shadow_entry entry;
    struct access last[ACCESSES_KEPT]; /* the last write, and then some reads */
    unsigned reads;
};

_Static_assert(sizeof((struct sim_sites){0}.most_sharing) == SIM_PAGE_BYTES, "one for each offset");

static struct sim_shadow words = {sizeof(struct word), .bucket_count = 1 << 13};
static SIM_ARRAY(struct site {
    const void *address;
    uint64_t key;
    uint64_t count;
    enum sim_sharing sharing;
    bool reported;
}) sites;
static struct sim_map site_numbers; /* from 1 */

static void report_race(const struct access *earlier, const struct access *later)
{
    struct site *site = &sites.items[later->site];
    static const char *const verbs[] = {[READ] = "read", [WRITE] = "wrote", [FREE] = "freed"};
    char text[64];

    if (site->reported)
        return;
    site->reported = true;
    snprintf(text, sizeof text, "%s what another thread had %s", verbs[later->kind],
             earlier->kind == READ ? "read" : "written");
    sim_emit(&(struct sim_os_event){SIM_DATA_RACE, sim_kernel.current, .count = 1, .text = text,
                                    .sites = {site->address, sites.items[earlier->site].address}});
}

static void compare(const struct access *earlier, const struct access *later)
{
    if (!(earlier->bytes & later->bytes) || earlier->context == later->context)
        return;

    /* Nothing that a thread does orders it with its own handler. */
    bool two_threads = earlier->context / 2 != later->context / 2;
    bool ordered = two_threads && sim_weak_precedes(earlier->stamp);
    enum sim_sharing sharing = ordered ? SIM_SHARED_ACCESS : SIM_RACING_ACCESS;
    struct site *first = &sites.items[earlier->site], *second = &sites.items[later->site];

    first->sharing = SIM_MAX(first->sharing, sharing);
    second->sharing = SIM_MAX(second->sharing, sharing);
    if (two_threads && !ordered && sim_kernel.config.finds_races)
        report_race(earlier, later);
}

static void note_in_word(uintptr_t address, const struct access *access)
{
    struct word *word = sim_shadow_find(&words, address);
    struct access *slot = NULL;

    if (!word) {
        word = sim_shadow_add(&words, address);
        *word = (struct word){.entry = word->entry};
    }
    compare(&word->last[0], access);
    for (struct access *read = &word->last[1]; read < word->last + ACCESSES_KEPT; read++) {
        if (access->kind == WRITE)
            compare(read, access);
        else if (read->site == access->site && read->context == access->context)
            slot = read;
    }
    if (!slot)
        slot = &word->last[access->kind == WRITE ? 0 : 1 + word->reads++ % (ACCESSES_KEPT - 1)];
    *slot = *access;
}

static struct access access_at(const void *site)
{
    const struct sim_thread *self = sim_kernel.current;
    uint64_t *number = sim_map_at(&site_numbers, sim_sharing_key(site));

    if (*number == 0) {
        *SIM_PUSH(sites) = (struct site){site, .key = sim_sharing_key(site)};
        *number = sites.count;
    }
    return (struct access){(uint32_t)*number - 1, 2 * self->id + (self->handler_depth > 0),
                           sim_weak_stamp(), .bytes = UINT8_MAX};
}

void sim_sharing_note(uintptr_t address, size_t bytes, bool writes, const void *site)
{
    struct access access = access_at(site);

    access.kind = writes ? WRITE : READ;
    sites.items[access.site].count++;
    /* A handler's frames lie where the thread's dead ones did. */
    if (sim_kernel.current->handler_depth && sim_fiber_holds(address))
        return;
    for (uintptr_t end = address + SIM_MIN(bytes, RANGE_BYTES_MAX), length; address < end;
         address += length) {
        length = SIM_MIN(end - address, WORD_BYTES - address % WORD_BYTES);
        access.bytes = (uint8_t)(((1u << length) - 1) << address % WORD_BYTES);
        note_in_word(address - address % WORD_BYTES, &access);
    }
}

static struct access freeing;

static void compare_with_free(const void *record)
{
    const struct word *word = record;

    for (size_t i = 0; i < ACCESSES_KEPT; i++)
        compare(&word->last[i], &freeing);
}

void sim_sharing_free(const void *start, size_t bytes, const void *site)
{
    freeing = access_at(site);
    freeing.kind = FREE;
    sim_shadow_forget(&words, start, bytes, compare_with_free);
}

void sim_sharing_forget(const void *start, size_t bytes)
{
    sim_shadow_forget(&words, start, bytes, NULL);
}

void sim_sharing_begin(void)
{
    sim_shadow_open(&words);
    sim_map_free(&site_numbers);
    sites.count = 0;
}

bool sim_sharing_saw_any(void)
{
    SIM_EACH (site, sites)
        if (site->count > 0)
            return true;
    return false;
}

void sim_sharing_finish(struct sim_sites *learned)
{
    size_t room = SIM_SITE_SLOTS / 2;

    memset(learned, 0, sizeof *learned);
    for (enum sim_sharing sharing = SIM_RACING_ACCESS; sharing >= SIM_ANY_ACCESS; sharing--) {
        learned->counts[sharing] = sharing < SIM_RACING_ACCESS ? learned->counts[sharing + 1] : 0;
        SIM_EACH (site, sites) {
            if (SIM_MAX(site->sharing, SIM_ANY_ACCESS) != sharing)
                continue;
            learned->counts[sharing] += site->count;
            if (sharing > SIM_ANY_ACCESS && room > 0) {
                size_t slot = sim_sharing_slot(learned, site->key);

                learned->keys[slot] = site->key;
                learned->sharing[slot] = (uint8_t)sharing;
                if (!learned->most_sharing[site->key % SIM_PAGE_BYTES])
                    learned->most_sharing[site->key % SIM_PAGE_BYTES] = (uint8_t)sharing;
                room--;
            }
        }
    }
}
