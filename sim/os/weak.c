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
    NOT_SEEN = INT16_MAX
};

/* A time for each lane, in one register. A lane's own time moves on after each of its releases. */
typedef int16_t view __attribute__((vector_size(LANES * sizeof(int16_t))));

struct store {
    view seen, released;
    struct sim_store told;
    unsigned writers; /* a bit for each lane that heads a release sequence which this is in */
};

struct object {
    struct sim_shadow_entry entry;
    struct store *newest;
    unsigned bytes, count; /* of all its stores */
    unsigned settled;      /* a bit for each lane that has nothing to learn from the newest */
    struct store stores[SIM_STORES_KEPT];
};

struct name {
    struct sim_shadow_entry entry;
    view released;
};

static struct lane {
    view view;
    view fenced; /* as it was at the last release fence */
    view read;   /* what an acquire fence would add to it */
    view own;    /* all ones in its own place, and zeros elsewhere */
    unsigned threads, threads_ever;
} lanes[LANES];

static uint32_t era;
static struct sim_shadow objects = {sizeof(struct object), .bucket_count = 1024};
static struct sim_shadow names = {sizeof(struct name), .bucket_count = 256};

static inline view later(view a, view b)
{
    return (a & (a > b)) | (b & ~(a > b));
}

static inline view earlier(view a, view b)
{
    return (b & (a > b)) | (a & ~(a > b));
}

static inline bool is_in(const struct store *store, view times)
{
    return (__uint128_t)(store->seen > times) != ~(__uint128_t)0;
}

static bool acquires(int order)
{
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static bool releases(int order)
{
    return order >= __ATOMIC_RELEASE;
}

static inline struct lane *current_lane(void)
{
    return &lanes[sim_kernel.current->lane];
}

/* With no older store on record, every thread sees the newest. */
static void forget_all(void)
{
    era++;
    for (struct lane *lane = lanes; lane < lanes + LANES; lane++) {
        lane->view = -lane->own;
        lane->fenced = lane->read = (view){0};
    }
    sim_shadow_open(&objects);
    sim_shadow_open(&names);
}

/* It comes last in an operation, since time may run out. */
static inline void advance(struct lane *lane)
{
    lane->view -= lane->own;
    if ((__uint128_t)(lane->view == NOT_SEEN))
        forget_all();
}

static inline void see_as(struct store *store, const struct lane *lane)
{
    store->seen = earlier(store->seen, (lane->view | ~lane->own) & NOT_SEEN);
}

static inline void see(struct store *store, const struct lane *lane, int order)
{
    see_as(store, lane);
    if (order == __ATOMIC_SEQ_CST)
        see_as(store, &lanes[TOTAL_ORDER]);
}

/* The object is new, or was written where the model could not see: by its initialisation, or by
 * prebuilt code. Then it is not known what that released, and so it is taken to be everything. */
__attribute__((noinline)) static struct object *start_afresh(struct object *object,
                                                             const struct sim_atomic *operation)
{
    struct store first = {.told = {.value = operation->found}};

    for (int i = 0; object && i < LANES; i++) {
        first.released = later(first.released, lanes[i].view);
        if (lanes[i].view[i] < NOT_SEEN - 1) /* Time must not run out in mid-operation. */
            lanes[i].view -= lanes[i].own;
    }
    if (!object)
        object = sim_shadow_add(&objects, (uintptr_t)operation->address);
    object->bytes = operation->bytes;
    object->count = 1;
    object->settled = 0;
    object->stores[0] = first;
    object->newest = object->stores;
    return object;
}

static inline struct object *object_of(const struct sim_atomic *operation)
{
    struct object *object = sim_shadow_find(&objects, (uintptr_t)operation->address);

    return object && object->bytes == operation->bytes &&
                   object->newest->told.value == operation->found
               ? object
               : start_afresh(object, operation);
}

static struct store *store_at(struct object *object, size_t age)
{
    return &object->stores[(object->count - 1 - age) % SIM_STORES_KEPT];
}

static inline uint64_t read_store(struct store *store, struct lane *lane, int order)
{
    view *into = acquires(order) ? &lane->view : &lane->read;

    see(store, lane, order);
    *into = later(*into, store->released);
    return store->told.value;
}

__attribute__((noinline)) static uint64_t load_as_chosen(struct object *object, view times,
                                                         const struct sim_atomic *load)
{
    struct sim_load offer;
    size_t count = 0;

    offer.order = load->order;
    do
        offer.stores[count] = store_at(object, count)->told;
    while (!is_in(store_at(object, count++), times) &&
           count < SIM_MIN(object->count, SIM_STORES_KEPT));
    sim_to_host();

    size_t age = sim_choose_store(&offer, count, load->site);

    sim_to_guest();
    return read_store(store_at(object, age), current_lane(), load->order);
}

__attribute__((noinline)) static uint64_t load_unsettled(const struct sim_atomic *load)
{
    struct object *object = object_of(load);
    struct lane *lane = current_lane();
    view times =
        load->order == __ATOMIC_SEQ_CST ? later(lane->view, lanes[TOTAL_ORDER].view) : lane->view;

    if (!is_in(object->newest, times) && sim_kernel.config.weak_memory && !sim_kernel.in_callback &&
        !sim_choice_skip_load())
        return load_as_chosen(object, times, load);
    object->settled |= (unsigned)acquires(load->order) << sim_kernel.current->lane;
    return read_store(object->newest, lane, load->order);
}

uint64_t sim_weak_load(const struct sim_atomic *load)
{
    const struct object *object = sim_shadow_find(&objects, (uintptr_t)load->address);

    return object && object->settled >> sim_kernel.current->lane & 1 &&
                   object->newest->told.value == load->found && load->order != __ATOMIC_SEQ_CST
               ? load->found
               : load_unsettled(load);
}

void sim_weak_load_newest(const struct sim_atomic *load)
{
    read_store(object_of(load)->newest, current_lane(), load->order);
}

static inline void append(const struct sim_atomic *operation, uint64_t value, bool reads)
{
    struct object *object = object_of(operation);
    struct store *before = object->newest;
    struct store *store = object->newest = &object->stores[object->count++ % SIM_STORES_KEPT];
    struct lane *lane = current_lane();
    unsigned own_bit = 1u << sim_kernel.current->lane;
    int order = operation->order;

    if (reads)
        read_store(before, lane, order);
    store->told = (struct sim_store){value, operation->point, sim_kernel.current->id, order};
    store->seen = (view){0} + NOT_SEEN;
    see(store, lane, order);
    store->released = releases(order) ? lane->view : lane->fenced;
    store->writers = releases(order) ? own_bit : 0;
    object->settled = reads && !acquires(order) ? 0 : own_bit;
    /* A release sequence goes on through any update, and through its own thread's stores. Those end
     * the sequences of other threads, whose releases this one need not have acquired. */
    if (reads) {
        store->released = later(store->released, before->released);
        store->writers |= before->writers;
    } else if (!releases(order) && before->writers & own_bit) {
        store->released = later(store->released, earlier(before->released, lane->view));
        store->writers = own_bit;
    }
    if (releases(order))
        advance(lane);
}

void sim_weak_store(const struct sim_atomic *store, uint64_t value)
{
    append(store, value, false);
}

void sim_weak_update(const struct sim_atomic *update, uint64_t value)
{
    append(update, value, true);
}

static void fence(struct lane *lane, int order)
{
    struct lane *total = &lanes[TOTAL_ORDER];

    if (acquires(order))
        lane->view = later(lane->view, lane->read);
    if (order == __ATOMIC_SEQ_CST) {
        total->view = lane->view = later(lane->view, total->view);
        advance(total);
    }
    if (releases(order)) {
        lane->fenced = lane->view;
        advance(lane);
    }
}

void sim_weak_order_only(const struct sim_atomic *operation)
{
    if (acquires(operation->order))
        sim_weak_acquire((const void *)operation->address);
    if (releases(operation->order))
        sim_weak_release((const void *)operation->address);
}

void sim_weak_fence(int order)
{
    fence(current_lane(), order);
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
        record->released = (view){0};
    }
    record->released = later(record->released, current_lane()->view);
    advance(current_lane());
}

void sim_weak_acquire(const void *name)
{
    const struct name *record = sim_shadow_find(&names, (uintptr_t)name);

    if (record)
        current_lane()->view = later(current_lane()->view, record->released);
}

void sim_thread_share_view(const struct sim_thread *from, const struct sim_thread *to)
{
    if (sim_kernel.tracks_order) {
        lanes[to->lane].view = later(lanes[to->lane].view, lanes[from->lane].view);
        advance(&lanes[from->lane]);
    }
}

struct sim_stamp sim_weak_stamp(void)
{
    int lane = sim_kernel.current->lane;

    return (struct sim_stamp){(int16_t)lane, lanes[lane].view[lane], era};
}

bool sim_weak_precedes(struct sim_stamp stamp)
{
    return stamp.era != era || stamp.time <= current_lane()->view[stamp.lane];
}

/* ---- Comings and goings ---- */

void sim_weak_begin(void)
{
    for (int i = 0; i < LANES; i++) {
        lanes[i].own = (view){0, 1, 2, 3, 4, 5, 6, 7} == (int16_t)i;
        lanes[i].threads = lanes[i].threads_ever = 0;
    }
    forget_all();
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
    sim_shadow_forget(&objects, start, bytes, NULL);
    sim_shadow_forget(&names, start, bytes, NULL);
}
