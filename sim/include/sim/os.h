/* The simulated operating system: fibers, a virtual clock, a scheduler and signals.
 *
 * Two kinds of code run on its threads. *Guest* code is the profiler under test: its POSIX calls
 * reach the stand-ins, and the sanitizers watch it. *Host* code is the VM and the harness: its
 * POSIX calls are the real ones, and it loses the CPU only in the functions below that say so.
 *
 * The stand-ins have no context to be handed, so a process runs one simulation at a time. */
#ifndef SIM_OS_H
#define SIM_OS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct sim_thread;

/* What a signal handler finds in its ucontext_t, and pthread_getattr_np reports. The stack is
 * simulated memory, apart from the fiber's own. */
struct sim_cpu {
    uintptr_t pc, sp, fp;
    uintptr_t stack_low, stack_high;
    /* While the pc is in the VM's own C code: the frame that called that, or zeros. */
    struct {
        uintptr_t pc, sp, fp;
    } caller;
};

enum {
    SIM_RED_ZONE_BYTES = 128 /* below sp, which a signal leaves alone and a handler may read */
};

/* ---- Events ---- */

#define SIM_OS_EVENTS(X)                                                                          \
    X(SIM_THREAD_STARTED, "thread-started")                                                       \
    X(SIM_THREAD_ENDED, "thread-ended")                                                           \
    X(SIM_SIGNAL_RAISED, "signal-raised")       /* count: more than 1 if a timer overran */       \
    X(SIM_SIGNAL_MERGED, "signal-merged")       /* count of those raised that add nothing */      \
    X(SIM_SIGNAL_DISCARDED, "signal-discarded") /* ignored, or pending when its thread ended */   \
    X(SIM_SIGNAL_ACCEPTED, "signal-accepted")   /* by sigwait or its kin, with no handler */      \
    X(SIM_HANDLER_ENTERED, "handler-entered")                                                     \
    X(SIM_HANDLER_LEFT, "handler-left")           /* count: 1 if errno has changed, else 0 */     \
    X(SIM_HANDLER_LOCKED, "handler-locked")       /* text: a call that locks or may wait */       \
    X(SIM_HANDLER_ALLOCATED, "handler-allocated") /* text: a call that allocates or frees */      \
    X(SIM_HANDLER_UNSAFE, "handler-unsafe")       /* text: any other call that is not safe */     \
    X(SIM_DEAD_THREAD_SIGNALLED, "dead-thread")   /* thread: the sender; text: the target */      \
    X(SIM_RESOURCE_REFUSED, "resource-refused")   /* text: the call that was made to fail */      \
    X(SIM_HEAP_OVERRUN, "heap-overrun")           /* text: where; the call site is the block's */ \
    X(SIM_DATA_RACE, "data-race")                 /* text: what each of the two accesses did */   \
    X(SIM_UNKNOWN_TIMER, "unknown-timer")         /* text: the call that was given one */         \
    /* The rest end the run. Each has a sentence as its text. */                                  \
    X(SIM_DEFAULT_ACTION, "default-action")                                                       \
    X(SIM_DEADLOCK, "deadlock")                                                                   \
    X(SIM_SPIN, "spin")                                                                           \
    X(SIM_LIVELOCK, "livelock")                                                                   \
    X(SIM_MISUSE, "misuse") /* undefined by POSIX, such as unlocking another thread's mutex */    \
    X(SIM_UNMODELLED, "unmodelled")

/* For lists such as that one, whose rows begin with a constant and its name. */
#define SIM_ENUMERATOR(name, ...) name,
#define SIM_NAME_OF(constant, ...) SIM_FIRST(__VA_ARGS__, ),
#define SIM_FIRST(first, ...) first
enum sim_os_event_kind {
    SIM_OS_EVENTS(SIM_ENUMERATOR) SIM_OS_EVENT_COUNT
};

struct sim_os_event {
    enum sim_os_event_kind kind;
    struct sim_thread *thread; /* whom it befell; NULL for a signal that the process holds */
    int signal;
    uint64_t count;
    const char *text;     /* holds only during the callback */
    const void *sites[2]; /* of a data race: this thread's access and the earlier one */
};

/* Such as "SIGPROF" or "SIGRTMIN+2", for any signal that an event can name. */
const char *sim_signal_name(int signal);

/* ---- Choices ----
 *
 * Left alone, each thread runs until it blocks or spends time, threads run in the order in which
 * they became ready, and the clock moves only when none is. A chooser may decide otherwise. */

#define SIM_POINTS(X)                                                                             \
    X(SIM_AT_STEP, "step")     /* between two steps of the VM */                                  \
    X(SIM_AT_CALL, "call")     /* in a stand-in */                                                \
    X(SIM_AT_ATOMIC, "atomic") /* before an atomic operation */                                   \
    X(SIM_AT_BLOCK, "block")   /* at the head of a basic block */                                 \
    X(SIM_AT_WAIT, "wait")     /* the thread waits, yields or has ended */                        \
    /* The minor points. Which of them are offered varies, so none counts in the others' numbers. \
     */                                                                                           \
    X(SIM_AT_ACCESS, "access") /* before a plain read or write */                                 \
    X(SIM_AT_LOAD, "load")     /* in an atomic load that may see several stores */

enum sim_point {
    SIM_POINTS(SIM_ENUMERATOR) SIM_POINT_COUNT
};

enum sim_move {
    SIM_RUN,       /* run `thread`; it first takes any signal that is due */
    SIM_CLOCK,     /* jump to the next timer and run whom it wakes, though others are ready */
    SIM_DELAY,     /* go on, with the due signal held back until the thread next waits */
    SIM_DELIVER,   /* take the signal that was held back, now */
    SIM_SPURIOUS,  /* end this wait on a condition variable for no reason */
    SIM_INTERRUPT, /* end this sleep or semaphore wait with EINTR */
    SIM_EXPIRE, /* a timer on this thread's CPU time expires now, as if its steps had used that up
                 */
    SIM_STALE,  /* this load sees an older store: the option's `thread_id` says how many back */
};

enum {
    SIM_STORES_KEPT = 8, /* of each atomic object */
    SIM_SITE_SLOTS = 2048
};

struct sim_store {
    uint64_t value;
    uint64_t thread_point; /* at which it began; 0 for the value that the object started with */
    uint32_t thread_id;
    int order; /* such as __ATOMIC_RELEASE */
};

struct sim_load {
    int order;
    struct sim_store stores[SIM_STORES_KEPT]; /* one for each option, newest first */
};

/* How an instruction's plain accesses were seen to meet others, of which one or both wrote. */
enum sim_sharing {
    SIM_NO_ACCESS,
    SIM_ANY_ACCESS,
    SIM_SHARED_ACCESS, /* with another thread's */
    SIM_RACING_ACCESS, /* with nothing to order the two, or with its own thread's handler */
};

/* What one run learns about the guest's instructions, for others to use. It may be copied. */
struct sim_sites {
    uint64_t counts[SIM_RACING_ACCESS + 1]; /* of accesses with at least that much sharing */
    uint64_t keys[SIM_SITE_SLOTS];
    uint8_t sharing[SIM_SITE_SLOTS];
    uint8_t most_sharing[4096]; /* by the low bits of the address, to rule most sites out quickly */
};

struct sim_option {
    enum sim_move move;
    struct sim_thread *thread;
    uint32_t thread_id;
    bool preempts; /* false for the default, and for a pick among ready threads after a wait */
};

struct sim_choice {
    enum sim_point point;
    struct sim_thread *thread; /* the one that reached the point */
    uint32_t thread_id;
    uint64_t thread_point; /* the number of this point among that thread's, from 1 */
    const char *what;      /* the call, operation or kind of step; a string that lives for ever */
    const void *site;      /* a return address in guest code, or NULL */
    bool spinning;         /* it has yielded or run very long, so it is not among the options */
    const struct sim_option *options; /* the first is the default; there may be only that */
    size_t count;
    uint32_t minor; /* for a minor point, its number among those of its kind since the last other
                       point, from 1, whether or not they were offered */
    const struct sim_load *load; /* at SIM_AT_LOAD */
    bool cut;                    /* more threads are ready than are offered */
};

/* What the scheduler counts for a chooser, which owns it. */
struct sim_tally {
    uint64_t point_count; /* so far, of all threads, without the minor ones */
    uint64_t points[SIM_POINT_COUNT];
    uint64_t hash; /* of their order. No address goes in, so any build of one source agrees. */

    /* The chooser takes the default at this many points of these kinds (a bit for each) and at all
     * others between them, so it need not be asked. It still is, wherever a signal is open. */
    uint64_t quiet;
    unsigned quiet_kinds;
    bool quiet_when_lone; /* nor need it be where there is only the default */
    uint64_t quiet_loads; /* the same for SIM_AT_LOAD, which has its own count */
};

static inline uint64_t sim_tally_all_points(const struct sim_tally *tally)
{
    return tally->point_count + tally->points[SIM_AT_ACCESS] + tally->points[SIM_AT_LOAD];
}

static inline void sim_tally_mix(struct sim_tally *tally, uint64_t bits)
{
    tally->hash = (tally->hash ^ bits) * 0x9e3779b97f4a7c15u;
    tally->hash ^= tally->hash >> 29;
}

/* ---- A run ---- */

struct sim_os_config {
    uint64_t seed;
    uint64_t jitter_ns;      /* each timer and timed wait of a guest is late by 0 to this much */
    uint64_t granularity_ns; /* and then waits for a multiple of this, if it is not 0 */
    uint64_t latency_ns;     /* from raising a signal until it can be delivered */
    bool signal_first;  /* a signal for the process that goes to a busy thread goes to the oldest,
                           not to a seeded pick among the busy ones */
    int handled_signal; /* the program has a handler for it, or 0; what that takes is discarded */
    bool handler_wants_info; /* the program's handlers have SA_SIGINFO */
    int reset_signal;        /* it starts with its default action, whatever the process has; or 0 */

    /* Both run as host code, and must not wait. */
    void (*on_event)(void *data, const struct sim_os_event *event);
    void *data;
    size_t (*choose)(void *chooser, const struct sim_choice *choice); /* NULL takes every default */
    void *chooser;
    struct sim_tally *tally; /* optional */
    bool block_points;       /* offer choices at basic blocks, in guests built for it */
    bool weak_memory;        /* offer a load each store that C11 lets it see; it takes a tally */
    enum sim_sharing access_points; /* offer choices at the plain accesses with so much sharing */
    const struct sim_sites *sites;  /* which says that, unless it is to be any or none */
    struct sim_sites *learned;      /* optional: where to put what this run shows of it */
    bool finds_races;               /* emit SIM_DATA_RACE, once for each instruction */
    uint64_t refuse_resource; /* the guest's Nth allocation, thread or timer fails; 0 for none */
};

struct sim_os_result {
    bool finished; /* main returned, and no event ended the run early */
    uint64_t end_ns;
    bool blind_to_races; /* it was to find them, but no instrumented code ran */
    uint64_t resources;  /* allocations, threads and timers that the guest asked for */

    /* What the guest left behind. */
    size_t threads_left; /* running, or ended but neither joined nor detached */
    size_t timers_left;
    size_t blocks_left, bytes_left;
    const void *block_site; /* where the oldest of those blocks was allocated */
    int signal_left;        /* one whose action is neither the original nor SIG_IGN, or 0 */
    uint64_t signals_pending;
};

/* Runs main on a thread named "main", from time 0. When it returns, threads that are ready get to
 * finish, and then the run is over. After one that did not finish, the guest's static state is in
 * ruins and the process should not run it again. */
void sim_os_run(const struct sim_os_config *config, void (*main)(void *), void *argument,
                struct sim_os_result *result);

struct sim_span {
    uintptr_t start, end;
};

/* Optional. Maps now what runs with so many threads would, and says where the simulated memory
 * lies. Runs use that from both ends. Not for a process in which sim_has_tool. */
struct sim_span sim_os_prepare(size_t threads);
/* Says whether a sanitizer or Valgrind watches the process. */
bool sim_has_tool(void);

uint64_t sim_now(void);
/* Says whether a chooser has yet taken another option than the default, or the program has held the
 * guest up. After that, a thread may be late by any time. */
bool sim_os_deviated(void);
void sim_os_deviate(void); /* says that the program does */

/* Grows as long as a simulation gets anywhere, and is 0 while none runs. Signal-safe. */
uint64_t sim_os_pulse(void);

/* Says whether a guest's own `syscall` instruction is simulated. That takes Linux 5.11. */
bool sim_os_traps_instructions(void);
/* Takes the handlers that the guest has installed for faults such as SIGSEGV into the simulation.
 * A host that wants to hear of the faults which the guest does not handle calls this first. */
void sim_os_adopt_fault_handlers(void);
/* For a watchdog's handler, with its context. If the guest is blocked in a real system call, this
 * ends the run and does not return. `overdue` says that the pulse has stood still for too long. */
void sim_os_refuse_if_blocked(void *context, bool overdue);

/* For a report after which the process ends. An unwinder then goes from each handler of this thread
 * to the code that it really interrupted, and not to the simulated stack. */
void sim_os_show_real_callers(void);

/* ---- For host code on a simulated thread ---- */

/* The name is copied. stack_bytes sizes the simulated stack. Every such thread must be joined. */
struct sim_thread *sim_thread_spawn(const char *name, size_t stack_bytes, void (*run)(void *),
                                    void *argument);
void sim_thread_join(struct sim_thread *thread); /* waits */
/* A signal for the process goes first to the main thread. That is thread 0 or, while it waits in
 * sim_thread_join, the oldest spawned thread that has not ended or been set aside by this. */
void sim_thread_set_aside(struct sim_thread *thread);
/* Makes this the caller's pthread_t, once any thread that has it has ended. Call it before a guest
 * can have seen the old one. */
void sim_thread_take_handle(uint32_t handle);

/* A spawned thread stays valid until the run ends, and a guest's until it is joined or, if it is
 * detached, ends. */
struct sim_thread *sim_thread_self(void); /* NULL outside a run */
const char *sim_thread_name(const struct sim_thread *thread);
uint32_t sim_thread_id(const struct sim_thread *thread); /* from 0, in order of creation */
/* For tables. It stays small, since a thread that is long gone passes its own on. */
uint32_t sim_thread_index(const struct sim_thread *thread);
struct sim_cpu *sim_thread_cpu(struct sim_thread *thread);
void **sim_thread_data(struct sim_thread *thread); /* a word for the spawner; NULL at first */
uint64_t sim_thread_cpu_ns(const struct sim_thread *thread);
bool sim_thread_is_of_guest(const struct sim_thread *thread); /* that is, it made the thread */
bool sim_thread_blocks(const struct sim_thread *thread, int signal);
bool sim_thread_in_handler(const struct sim_thread *thread);
/* During an event about a guest's call, its return address. A handler that ends in a tail call
 * leaves none, and then this is just past the handler's first byte. */
const void *sim_thread_call_site(const struct sim_thread *thread);

/* Each lets time pass, with the CPU busy or not, and takes signals meanwhile. Whatever else is due
 * at the last instant happens first, so a tick that falls there lands inside. */
void sim_spend(uint64_t ns);
void sim_sleep(uint64_t ns);
/* The same, but each signal before the last instant makes it start again from nothing. */
void sim_call_restarting(uint64_t ns, bool on_cpu);
/* Sets CLOCK_REALTIME forward or back. */
void sim_realtime_step(uint64_t ns, bool forward);
/* A point between two steps: a due signal is taken, and a chooser may switch threads. Returns true
 * if more such points would change nothing, until the caller next calls the guest or this header's
 * functions. */
bool sim_step(const char *what);

/* Locks of the C library, in the order in which they are taken. While one is held, a guest's call
 * that needs it waits. The holder's own calls pass the loader's, which is recursive. */
enum sim_libc_lock {
    SIM_LOADER_LOCK,
    SIM_MALLOC_LOCK,
    SIM_LIBC_LOCK_COUNT
};

void sim_libc_lock(enum sim_libc_lock lock); /* waits */
void sim_libc_unlock(enum sim_libc_lock lock);

/* From now on one thread sees all that another has, as if the two had synchronised. */
void sim_thread_share_view(const struct sim_thread *from, const struct sim_thread *to);

/* Raises a signal for a thread, with no latency. If that is the caller, it is taken before this
 * returns, unless it is blocked. */
void sim_signal_send(struct sim_thread *thread, int signal);
/* The same, but as by pthread_sigqueue. */
void sim_signal_queue(struct sim_thread *thread, int signal, void *value);
/* Raises it for the caller as the program would, with this si_code. Returns how often the program's
 * handler has run by the time that this returns. */
uint64_t sim_signal_for_program(int signal, int code);
/* Puts the program's handler in the place of the present action, or the latter back. Such spans may
 * overlap. An action that was set meanwhile stays. One that `chains` goes on to call the guest's
 * handler, if that has SA_SIGINFO. */
void sim_signal_displace(int signal, bool on, bool chains);
/* Stops a thread as a collector does, by a signal whose handler waits until the caller resumes its
 * threads. The handler returns at once if `*may_wait` is false by then. */
void sim_thread_suspend(struct sim_thread *thread, const bool *may_wait);
void sim_threads_resume(void);
/* While held, the caller takes no signal, whatever its mask. Letting go takes those that are due.
 */
void sim_signals_hold(bool held);
/* While they are withheld, every allocation, thread and timer that the guest asks for fails. */
void sim_resources_withhold(bool withheld);

/* Bracket a call from host code into the guest. */
void sim_guest_enter(void);
void sim_guest_leave(void);
/* Bracket host code that the guest has called. The pair is harmless in host code too. */
bool sim_host_enter(void);
void sim_host_leave(bool was_guest);

/* ---- fork and exec, for host code on a spawned thread ---- */

enum sim_fork_stage {
    SIM_BEFORE_FORK,
    SIM_IN_PARENT,
    SIM_IN_CHILD,
    SIM_FORK_STAGE_COUNT
};

/* Calls what the guest gave to pthread_atfork. The first stage sets `*count` for the others. */
void sim_fork_call_handlers(enum sim_fork_stage stage, size_t *count);
/* Forks the real process too. Returns 0 in the child, which has only the calling thread, and no
 * timer or pending signal. The parent must hand what it gets to sim_fork_wait before all else. */
pid_t sim_fork(void);
/* Returns the status of the real child, as waitpid gives it. The parent's `resources` are numbered
 * on from the child's. */
int sim_fork_wait(pid_t child, uint64_t resources);
/* Each real child calls this first. It may be NULL. */
void sim_os_on_real_fork(void (*in_child)(void));
/* The caller goes on alone, as a new program: with the interval timers, its mask and what is
 * pending or ignored, and with no handler. */
void sim_exec(void);
const struct sigaction *sim_signal_action(int signal);
bool sim_signal_has_default_action(int signal);
/* Says whether the caller blocks the signal, or the guest has made the process ignore it. */
bool sim_signal_is_masked_or_ignored(int signal);
/* Makes a child's sim_os_run return. Unless the guest was `tidied` away, the run is unfinished. */
_Noreturn void sim_exit(bool tidied);

/* ---- Simulated memory ---- */

/* Returns zeroed or junk-filled pages that last until the run ends. The same requests give the same
 * addresses in every run. Pages cost nothing until they are touched. */
void *sim_memory_map(size_t bytes);
/* Tell AddressSanitizer, if it is there, what a guest has no right to read. */
void sim_memory_poison(uintptr_t start, size_t bytes);
void sim_memory_unpoison(uintptr_t start, size_t bytes);
/* Shows code to the guest's unwinders. Returns the place for its .eh_frame_hdr and .eh_frame, which
 * the caller fills at once. An address may be used again, but only as the start of code. */
void *sim_unwind_table_add(uintptr_t start, size_t size, size_t table_bytes);
void sim_unwind_table_remove(uintptr_t start); /* if there is one */
/* Writes a word in ThreadSanitizer's sight, as if guest code had. */
void sim_memory_write_watched(uintptr_t *word, uintptr_t value);

#endif
