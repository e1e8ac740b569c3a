/* Each thread has a view: for every thread, the time up to which its operations happen before this
 * one's. A store notes when each thread wrote or first read it. A load may see any store that no
 * later one in its view hides, which gives coherence. A release keeps a copy of the view, and an
 * acquire that reads from it joins that to its own.
 *
 * Stores to one object, and seq_cst operations, are ordered as they ran. The second order is like
 * one more thread, which sees each seq_cst access and joins each seq_cst fence. */
#include "weak.h"

#include "choice.h"
#include "mode.h"
#include "shadow.h"

enum {
    LANES = 8, /* Threads that have to share one see more, never less. */
    TOTAL_ORDER = 0,
    NOT_SEEN = INT32_MAX
};

struct view {
    int32_t times[LANES];
};

struct store {
    struct view seen, released;
    struct sim_store told;
    unsigned writers; /* a bit for each lane that heads a release sequence which this is in */
};

struct object {
    struct sim_shadow_entry entry;
    unsigned bytes, count; /* of all its stores */
    struct store stores[SIM_STORES_KEPT];
};

struct name {
    struct sim_shadow_entry entry;
    struct view released;
};

static struct lane {
    struct view view;
    struct view fenced; /* as it was at the last release fence */
    struct view read;   /* what an acquire fence would add to it */
    unsigned threads, threads_ever;
} lanes[LANES];

static struct sim_shadow objects = {sizeof(struct object), .bucket_count = 1024};
static struct sim_shadow names = {sizeof(struct name), .bucket_count = 256};
static int32_t now;

static inline void join(struct view *restrict into, const struct view *restrict other)
{
    for (int i = 0; i < LANES; i++)
        into->times[i] = SIM_MAX(into->times[i], other->times[i]);
}

static inline bool is_in(const struct store *store, const struct view *view)
{
    int found = 0;

    for (int i = 0; i < LANES; i++)
        found |= store->seen.times[i] <= view->times[i];
    return found;
}

static bool acquires(int order)
{
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static bool releases(int order)
{
    return order >= __ATOMIC_RELEASE;
}

/* Moves the time on, and returns the current thread's lane. */
static inline int step(void)
{
    int lane = sim_kernel.current->lane;

    if (++now == NOT_SEEN - 1) /* The rest of so long a run is sequentially consistent. */
        sim_kernel.tracks_order = false;
    lanes[lane].view.times[lane] = now;
    return lane;
}

static struct store *store_at(struct object *object, unsigned age)
{
    return &object->stores[(object->count - 1 - age) % SIM_STORES_KEPT];
}

static inline void see(struct store *store, int lane, int order)
{
    store->seen.times[lane] = SIM_MIN(store->seen.times[lane], now);
    if (order == __ATOMIC_SEQ_CST)
        store->seen.times[TOTAL_ORDER] = SIM_MIN(store->seen.times[TOTAL_ORDER], now);
}

/* The object is new, or was written where the model could not see: by its initialisation, or by
 * prebuilt code. Then it is not known what that released, and so it is taken to be everything. */
__attribute__((noinline)) static struct object *start_afresh(struct object *object,
                                                             const struct sim_atomic *operation)
{
    struct store first = {.told = {.value = operation->found}};

    for (int i = 0; object && i < LANES; i++)
        join(&first.released, &lanes[i].view);
    if (!object)
        object = sim_shadow_add(&objects, (uintptr_t)operation->address);
    object->bytes = operation->bytes;
    object->count = 1;
    object->stores[0] = first;
    return object;
}

static inline struct object *object_of(const struct sim_atomic *operation)
{
    struct object *object = sim_shadow_find(&objects, (uintptr_t)operation->address);

    return object && object->bytes == operation->bytes &&
                   store_at(object, 0)->told.value == operation->found
               ? object
               : start_afresh(object, operation);
}

static inline uint64_t read_store(struct store *store, int lane, int order)
{
    see(store, lane, order);
    join(acquires(order) ? &lanes[lane].view : &lanes[lane].read, &store->released);
    return store->told.value;
}

/* Returns the age of the store that the chooser picks. */
__attribute__((noinline)) static unsigned ask(struct object *object, const struct view *view,
                                              const struct sim_atomic *load)
{
    struct sim_load offer;
    size_t count = 0;

    offer.order = load->order;
    do
        offer.stores[count] = store_at(object, (unsigned)count)->told;
    while (!is_in(store_at(object, (unsigned)count++), view) &&
           count < SIM_MIN(object->count, SIM_STORES_KEPT));
    sim_to_host();

    size_t age = sim_choose_store(&offer, count, load->site);

    sim_to_guest();
    return (unsigned)age;
}

uint64_t sim_weak_load(const struct sim_atomic *load)
{
    struct object *object = object_of(load);
    struct store *store = store_at(object, 0);
    int lane = step();

    if (store->seen.times[lane] == NOT_SEEN && sim_kernel.config.weak_memory &&
        !sim_kernel.in_callback) {
        struct view view = lanes[lane].view;

        if (load->order == __ATOMIC_SEQ_CST) {
            join(&view, &lanes[TOTAL_ORDER].view);
            view.times[TOTAL_ORDER] = now;
        }
        if (!is_in(store, &view) && !sim_choice_skip_load())
            store = store_at(object, ask(object, &view, load));
    }
    return read_store(store, lane, load->order);
}

void sim_weak_load_newest(const struct sim_atomic *load)
{
    read_store(store_at(object_of(load), 0), step(), load->order);
}

static inline void append(const struct sim_atomic *operation, uint64_t value, bool reads)
{
    static const struct view unseen = {
        {NOT_SEEN, NOT_SEEN, NOT_SEEN, NOT_SEEN, NOT_SEEN, NOT_SEEN, NOT_SEEN, NOT_SEEN}};
    struct object *object = object_of(operation);
    struct store *before = store_at(object, 0);
    int lane = step(), order = operation->order;

    if (reads)
        read_store(before, lane, order);
    object->count++;

    struct store *store = store_at(object, 0);

    store->told = (struct sim_store){value, operation->point, sim_kernel.current->id, order};
    store->seen = unseen;
    see(store, lane, order);
    store->released = releases(order) ? lanes[lane].view : lanes[lane].fenced;
    store->writers = (unsigned)releases(order) << lane;
    /* A release sequence goes on through any update, and through its own thread's stores. Those end
     * the sequences of other threads, whose releases this one need not have acquired. */
    if (reads) {
        join(&store->released, &before->released);
        store->writers |= before->writers;
    } else if (!releases(order) && before->writers >> lane & 1) {
        for (int i = 0; i < LANES; i++)
            store->released.times[i] =
                SIM_MAX(store->released.times[i],
                        SIM_MIN(before->released.times[i], lanes[lane].view.times[i]));
        store->writers = 1u << lane;
    }
}

void sim_weak_store(const struct sim_atomic *store, uint64_t value)
{
    append(store, value, false);
}

void sim_weak_update(const struct sim_atomic *update, uint64_t value)
{
    append(update, value, true);
}

static inline void fence(struct lane *own, int order)
{
    struct lane *total = &lanes[TOTAL_ORDER];

    if (acquires(order))
        join(&own->view, &own->read);
    if (order == __ATOMIC_SEQ_CST) {
        total->view.times[TOTAL_ORDER] = now;
        join(&own->view, &total->view);
        total->view = own->view;
    }
    if (releases(order))
        own->fenced = own->view;
}

void sim_weak_fence(int order)
{
    fence(&lanes[step()], order);
}

/* ---- Order that comes from the system ---- */

void sim_weak_fence_all(int order)
{
    sim_weak_fence(order);
    for (int i = TOTAL_ORDER + 1; i < LANES; i++)
        fence(&lanes[i], order);
    sim_weak_fence(order);
}

void sim_weak_release(const void *name)
{
    struct name *record = sim_shadow_find(&names, (uintptr_t)name);

    if (!sim_kernel.current)
        return;
    if (!record) {
        record = sim_shadow_add(&names, (uintptr_t)name);
        record->released = (struct view){0};
    }
    join(&record->released, &lanes[step()].view);
}

void sim_weak_acquire(const void *name)
{
    const struct name *record = sim_shadow_find(&names, (uintptr_t)name);

    if (record)
        join(&lanes[sim_kernel.current->lane].view, &record->released);
}

void sim_thread_share_view(const struct sim_thread *from, const struct sim_thread *to)
{
    if (sim_kernel.tracks_order && from->lane != to->lane) {
        step();
        join(&lanes[to->lane].view, &lanes[from->lane].view);
    }
}

struct sim_stamp sim_weak_stamp(void)
{
    return (struct sim_stamp){sim_kernel.current->lane, now + 1};
}

bool sim_weak_precedes(struct sim_stamp stamp)
{
    return stamp.time <= lanes[sim_kernel.current->lane].view.times[stamp.lane];
}

/* ---- Comings and goings ---- */

void sim_weak_begin(void)
{
    now = 0;
    for (int i = 0; i < LANES; i++)
        lanes[i] = (struct lane){0};
    sim_shadow_open(&objects);
    sim_shadow_open(&names);
}

/* A thread knows all that its lane's earlier ones did, so it takes the least used. */
void sim_weak_add_thread(struct sim_thread *thread)
{
    struct lane *best = &lanes[TOTAL_ORDER + 1];

    for (struct lane *lane = best + 1; lane < lanes + LANES && best->threads_ever; lane++)
        if (lane->threads < best->threads ||
            (lane->threads == best->threads && lane->threads_ever < best->threads_ever))
            best = lane;
    best->threads++;
    best->threads_ever++;
    thread->lane = (int)(best - lanes);
}

void sim_weak_remove_thread(const struct sim_thread *thread)
{
    lanes[thread->lane].threads--;
}

void sim_weak_forget(const void *start, size_t bytes)
{
    sim_shadow_forget(&objects, start, bytes);
    sim_shadow_forget(&names, start, bytes);
}
