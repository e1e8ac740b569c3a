/* The simulated VM: it runs a scenario on the simulated OS, one instruction's worth at a time.
 *
 * Whenever it calls a hook, registers, stack memory, published fields and the truth are as they
 * stand between two steps, so a signal may land inside the hook. */
#ifndef SIM_VM_H
#define SIM_VM_H

#include "profsim_vm.h"
#include "sim/os.h"
#include "sim/truth.h"

struct sim_vm;
struct sim_compiler;

struct sim_vm_isolate {
    const struct sim_isolate_script *script;
    void *data; /* for the hooks */
};

struct sim_vm_thread {
    const struct sim_thread_script *script;
    struct sim_vm_isolate *isolate;
    struct sim_thread *os;
    struct sim_cpu *cpu;
    struct sim_published published;
    uintptr_t stack_low, stack_high; /* of the stack that it runs on, which may be a coroutine's */

    struct sim_truth truth;
    enum sim_step_kind step;
    const struct sim_action *action; /* the one most recently begun, or NULL */
    uint32_t corrupted;              /* so many words of its stack are damaged on purpose */
    void *data;                      /* for the hooks */
};

/* Each that is given a thread is called on that thread. */
struct sim_vm_hooks {
    void (*isolate_begins)(struct sim_vm_thread *first);
    void (*thread_begins)(struct sim_vm_thread *thread);
    void (*scripts_end)(struct sim_vm_thread *last); /* no thread of the isolate has more to do */
    void (*thread_ends)(struct sim_vm_thread *thread);
    void (*isolate_ends)(struct sim_vm_thread *first);

    void (*code)(struct sim_vm_thread *thread, const struct sim_code_event *event);
    void (*notice)(struct sim_vm_thread *thread, const struct sim_notice *notice);
    void (*start)(struct sim_vm_thread *thread, const struct sim_action *start);
    void (*stop)(struct sim_vm_thread *thread, const char *title);
    void (*take)(struct sim_vm_thread *thread, const char *title); /* optional */
    void (*signal)(struct sim_vm_thread *thread, struct sim_thread *target);
    /* Optional, both: the program raises the sampling signal for its own use, and puts its own
     * handler in the profiler's place or takes it out again. */
    void (*program_signal)(struct sim_vm_thread *thread);
    void (*displace)(struct sim_vm_thread *thread, bool on);
    /* The thread has spent `ns` with its present truth. Also called by sim_vm_settle. */
    void (*spent)(struct sim_vm_thread *thread, uint64_t ns, bool on_cpu);

    /* Calls sim_fork, and says whether this is the child. The second does not return. */
    bool (*fork)(struct sim_vm_thread *thread);
    void (*child_ends)(struct sim_vm_thread *thread, bool execs);

    /* Optional: C code of which no profiler is told stands here, for good. */
    void (*c_code)(const struct sim_code *code);
    void (*step)(struct sim_vm_thread *thread);          /* optional */
    void (*safepoint)(struct sim_vm_thread *thread);     /* optional */
    void (*truth_changed)(struct sim_vm_thread *thread); /* optional; not for a change of line */
};

/* Holds a scenario's code apart from any address, so that many runs can share the work. */
struct sim_compiler *sim_compiler_create(const struct sim_scenario *scenario);
void sim_compiler_free(struct sim_compiler *compiler);

struct sim_vm_config {
    const struct sim_scenario *scenario;
    struct sim_compiler *compiler;
    uint64_t seed;
    bool safepoints; /* take signals only on entering a function and on going round a loop */
    bool unannounced_natives; /* natives and internals are such C code too */
    bool unwind_tables;
    bool no_entry_frames;
    struct sim_vm_hooks hooks;
};

struct sim_vm *sim_vm_create(const struct sim_vm_config *config);
/* Runs every isolate to its end. Call it on a simulated thread. */
void sim_vm_run(struct sim_vm *vm);
/* Call it after sim_os_run, whether or not that finished. */
void sim_vm_free(struct sim_vm *vm);

const struct sim_stacks *sim_vm_stacks(const struct sim_vm *vm);
uint64_t sim_vm_steps(const struct sim_vm *vm);
/* Reports to `spent` the time that the isolate's threads are in the middle of spending. */
void sim_vm_settle(struct sim_vm_isolate *isolate);

/* The thread's truth, with `other_stack` set. */
struct sim_truth sim_vm_truth(const struct sim_vm_thread *shown);

/* A physical frame, from the VM's own records: damage to stack memory does not show in it. */
struct sim_vm_frame {
    struct sim_code code;
    const struct sim_routine *routine; /* NULL for a hidden stub */
    uintptr_t instruction;             /* where it stands in `code`, wherever the pc is */
    uintptr_t return_address;          /* at which it will go on; 0 for the innermost */
    uintptr_t fp;                      /* what fp is once the frame is built, if it ever is */
    uint32_t depth; /* how many true frames it stands for: itself and those inlined there, or 0 */
    bool hidden;    /* a stub, the script or an unfilled interpreted frame: on no true stack */
    bool entry;     /* it is an entry frame */
    bool shared;    /* it is interpreted in its caller's machine frame */
    bool in_slots;  /* it is interpreted, and its machine frame says what it runs */
};

size_t sim_vm_frame_count(const struct sim_vm_thread *thread);
/* Frame 0 is the innermost. */
struct sim_vm_frame sim_vm_frame(const struct sim_vm_thread *thread, size_t index);

/* Returns NULL for a thread that runs no script. */
static inline struct sim_vm_thread *sim_vm_thread_of(struct sim_thread *thread)
{
    return thread ? *sim_thread_data(thread) : NULL;
}

/* How a routine is described to a profiler. */
struct sim_function sim_function_of(const struct sim_routine *routine);

#endif
