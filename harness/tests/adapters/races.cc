// Races and their correct twins, as a user would write them. An isolate's name picks one. The races
// all pass on the default schedule. With -DLIBRARY this leaves out the adapter, and with -DADAPTER
// all else.
#include <dlfcn.h>
#include <profsim.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

extern "C" int goes_wrong(profsim_isolate *isolate);

#ifndef ADAPTER
#include <atomic>
#include <cstdlib>

extern "C" void *__libc_malloc(size_t bytes);

namespace
{

std::atomic<int> total, data;
std::atomic<bool> locked, ready;
int count;
#ifdef __clang__ // which would call libatomic for 16 bytes
long wide_flag;
#else
__int128_t wide_flag;
#endif
volatile int flag, low, high;
volatile bool wrong;
pthread_t first_thread;

void load_then_store()
{
    total = total + 1;
}
void increment()
{
    total++;
}
void builtin_load_then_store()
{
    __atomic_store_n(&count, __atomic_load_n(&count, __ATOMIC_SEQ_CST) + 1, __ATOMIC_SEQ_CST);
}
void builtin_increment()
{
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
}
void sync_load_then_store()
{
    __sync_lock_test_and_set(&count, __sync_fetch_and_add(&count, 0) + 1);
}
void sync_increment()
{
    for (int old = 0; !__sync_bool_compare_and_swap(&count, old, old + 1);)
        old++;
}

void add_under_spin_lock()
{
    while (locked.exchange(true, std::memory_order_acquire))
        while (locked.load(std::memory_order_relaxed))
            continue;
    total.store(total.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    locked.store(false, std::memory_order_release);
}

void add_after_flag()
{
    while (!flag)
        continue;
    count++;
}

void add_before_flag()
{
    count++;
    flag = 1;
}

// The handler may look at the pair unless the flag is up.
template <bool guarded> void update_pair()
{
    signal(SIGUSR1, [](int) { wrong = !flag && low != high; });
    ready = true;
    flag = guarded;
    low = 1;
    high = 1;
    flag = 0;
    total++;
    signal(SIGUSR1, SIG_IGN);
}

void interrupt()
{
    if (ready)
        pthread_kill(first_thread, SIGUSR1);
    total++;
}

template <std::memory_order order> void publish()
{
    data.store(1, std::memory_order_relaxed); // the older store
    data.store(2, std::memory_order_release); // the newer store
    ready.store(true, order);
    total++;
}

template <std::memory_order order> void receive()
{
    if (ready.load(order))
        wrong = data.load(std::memory_order_acquire) == 1; // the stale load
    total++;
}

// The same, with the two types the other way round.
void publish_bool()
{
    locked.store(true, std::memory_order_relaxed);  // the older bool
    locked.store(false, std::memory_order_release); // the newer bool
    data.store(1, std::memory_order_relaxed);
    total++;
}

void receive_bool()
{
    if (data.load(std::memory_order_relaxed))
        wrong = locked.load(std::memory_order_acquire); // the stale bool
    total++;
}

// These hand over plain data, so only `check_races` can tell a wrong order from a right one.
template <size_t alignment> struct alignas(alignment) parcel {
    static parcel *sent;
    char wrapping[1000];
    int content;
};
template <size_t alignment> parcel<alignment> *parcel<alignment>::sent;

template <size_t alignment> void send_parcel()
{
    parcel<alignment>::sent = new parcel<alignment>; // the plain write
    parcel<alignment>::sent->content = 1;
    ready = true;
    while (!locked)
        continue;
    delete parcel<alignment>::sent; // the free
    total++;
}

template <size_t alignment, std::memory_order in, std::memory_order out> void take_parcel()
{
    while (!ready.load(in))
        continue;
    total += parcel<alignment>::sent->content; // the plain read
    locked.store(true, out);
}

void send_by_wide_flag()
{
    count++;
    __atomic_store_n(&wide_flag, 1, __ATOMIC_RELEASE);
}

void take_by_wide_flag()
{
    while (!__atomic_exchange_n(&wide_flag, 0, __ATOMIC_ACQUIRE))
        continue;
    count++;
}

// Its destructor stores the pointer to its virtual functions, which its thread has read.
struct worker {
    pthread_t thread{};

    virtual void work()
    {
        total.fetch_add(1, std::memory_order_relaxed);
    }
    virtual ~worker()
    {
        pthread_join(thread, nullptr);
    }
};

void outlive_a_virtual_call()
{
    auto *own = new worker;
    auto work = [](void *self) -> void * { return static_cast<worker *>(self)->work(), nullptr; };

    pthread_create(&own->thread, nullptr, work, own);
    delete own;
}

// libc allocates this unseen, and gives both threads the same address.
void use_own_block()
{
    char *block = static_cast<char *>(__libc_malloc(300));

    *static_cast<volatile char *>(block) = 1;
    free(block);
    total.fetch_add(1, std::memory_order_relaxed);
}

// Each of the two adds one to `total` or to `count`.
const struct race {
    const char *name;
    void (*first)(), (*second)();
} races[] = {
    {"lost-std", load_then_store, load_then_store},
    {"lost-atomic", builtin_load_then_store, builtin_load_then_store},
    {"lost-sync", sync_load_then_store, sync_load_then_store},
    {"torn", update_pair<false>, interrupt},
    {"stale", publish<std::memory_order_relaxed>, receive<std::memory_order_relaxed>},
    {"stale-bool", publish_bool, receive_bool},
    {"early-read", send_parcel<8>,
     take_parcel<8, std::memory_order_relaxed, std::memory_order_release>},
    {"early-free", send_parcel<8>,
     take_parcel<8, std::memory_order_acquire, std::memory_order_relaxed>},
    {"early-aligned", send_parcel<64>,
     take_parcel<64, std::memory_order_acquire, std::memory_order_relaxed>},
    {"good-parcel", send_parcel<8>,
     take_parcel<8, std::memory_order_acquire, std::memory_order_release>},
    {"good-block", use_own_block, use_own_block},
    {"good-destructor", outlive_a_virtual_call, increment},
    {"good-wide", send_by_wide_flag, take_by_wide_flag},
    {"good-std", increment, increment},
    {"good-atomic", builtin_increment, builtin_increment},
    {"good-sync", sync_increment, sync_increment},
    {"good-pair", update_pair<true>, interrupt},
    {"good-message", publish<std::memory_order_release>, receive<std::memory_order_acquire>},
    {"good-lock", add_under_spin_lock, add_under_spin_lock},
    {"good-flag", add_after_flag, add_before_flag},
};

void *run(void *function)
{
    reinterpret_cast<void (*)()>(function)();
    return nullptr;
}

} // namespace

int goes_wrong(profsim_isolate *isolate)
{
    for (const race &each : races) {
        pthread_t second;

        if (strcmp(each.name, isolate->name) != 0)
            continue;
        total = data = count = flag = low = high = 0;
        locked = ready = wrong = false;
        first_thread = pthread_self();
        if (pthread_create(&second, nullptr, run, reinterpret_cast<void *>(each.second)) != 0)
            return 0;
        each.first();
        pthread_join(second, nullptr);
        return wrong || total + count != 2;
    }
    return 1;
}
#endif

#ifndef LIBRARY
int main(int argc, char **argv)
{
    static profsim_adapter adapter;

    adapter.name = "races";
    adapter.claims = PROFSIM_NO_STATIC_STATE;
#ifdef OPENS
    adapter.isolate_created = [](profsim_isolate *isolate) {
        void *library = dlopen(OPENS, RTLD_NOW);

        return reinterpret_cast<decltype(&goes_wrong)>(dlsym(library, "goes_wrong"))(isolate);
    };
#else
    adapter.isolate_created = goes_wrong;
#endif
    return profsim_main(argc, argv, &adapter);
}
#endif
