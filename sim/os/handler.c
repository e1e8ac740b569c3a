#include "handler.h"

#include "cpu.h"
#include "event.h"
#include "fiber.h"
#include "mode.h"
#include "signals.h"
#include "wait.h"

#include <errno.h>

#define SS_AUTODISARM INT32_MIN /* which only the kernel's headers have */

enum {
    /* A handler starts with this in errno, so that it cannot set the old value by luck. */
    ERRNO_CANARY = 0x5ca1ab1e,
    DEAD_STACK_BYTES = 64 << 10,
    KERNEL_LEAST_ALTSTACK_BYTES = 2048,
    LEAST_USED_ALTSTACK_BYTES = 2 * SIM_HOST_STACK_BYTES
};

/* ---- The alternate stack ---- */

static bool is_on_altstack(const struct sim_thread *self)
{
    return self->handler && self->handler->on_altstack &&
           !(self->altstack.ss_flags & SS_AUTODISARM);
}

int sim_altstack_exchange(const stack_t *stack, stack_t *old)
{
    struct sim_thread *self = sim_kernel.current;
    stack_t before = self->altstack;

    before.ss_flags &= SS_AUTODISARM;
    before.ss_flags |= !before.ss_size ? SS_DISABLE : is_on_altstack(self) ? SS_ONSTACK : 0;
    if (stack) {
        int mode = stack->ss_flags & ~SS_AUTODISARM;

        if (before.ss_flags & SS_ONSTACK)
            return EPERM;
        if (mode && mode != SS_DISABLE && mode != SS_ONSTACK)
            return EINVAL;
        if (mode != SS_DISABLE && stack->ss_size < KERNEL_LEAST_ALTSTACK_BYTES)
            return ENOMEM;
        self->altstack = mode == SS_DISABLE ? (stack_t){.ss_flags = stack->ss_flags} : *stack;
    }
    if (old)
        *old = before;
    return 0;
}

/* Records that the thread's stack is now that of this handler, or the fiber's if there is none. */
static void declare_stack(struct sim_thread *self, const struct sim_handler *handler)
{
    self->altstack_low = handler ? handler->stack_low : 0;
    while (handler && handler->outer && handler->outer->stack_low == handler->stack_low)
        handler = handler->outer;
    sim_fiber_declare_stack((char *)self->altstack_low,
                            self->altstack_low ? handler->stack_high - handler->stack_low : 0);
}

static void report_exhaustion(void *unused)
{
    struct sim_thread *self = sim_kernel.current;

    (void)unused;
    declare_stack(self, NULL);
    sim_stop(SIM_UNMODELLED, 0,
             "'%s' has less than %d KiB of its alternate signal stack left, and the simulator's "
             "own code needs that much of it; give sigaltstack a larger one",
             self->name, SIM_HOST_STACK_BYTES >> 10);
}

void sim_altstack_exhausted(void)
{
    void *fiber_sp = NULL;

    for (struct sim_handler *handler = sim_kernel.current->handler; handler;
         handler = handler->outer)
        fiber_sp = handler->left_sp ? handler->left_sp : fiber_sp;
    if (fiber_sp)
        sim_cpu_call_on_stack(NULL, report_exhaustion, fiber_sp, &fiber_sp);
}

/* ---- Entering and leaving ---- */

static void fill_frame(void *data, struct sim_signal_frame *frame)
{
    struct sim_handler *handler = data;

    sim_cpu_fill_context(&frame->context, &sim_kernel.current->cpu);
    if (handler->trap)
        frame->context.uc_mcontext = handler->trap->uc_mcontext;
    frame->context.uc_stack = handler->altstack;
    frame->context.uc_sigmask.__val[0] = handler->mask;
    frame->info = handler->info;
    frame->handler = handler->function;
    handler->frame = frame;
    /* As in Linux, every signal that is due gets its frame before any handler begins. So the one
     * that was taken last runs first. */
    if (sim_signals_due(sim_kernel.current))
        sim_signals_take();
    sim_to_guest();
}

SIM_UNSANITIZED static void leave_frame(void *data, struct sim_signal_frame *frame)
{
    struct sim_handler *handler = data;

    sim_to_host();
    handler->frame = NULL;
    handler->altstack = frame->context.uc_stack;
    handler->mask = sim_sigset_word(&frame->context.uc_sigmask);
    if (handler->trap)
        handler->trap->uc_mcontext = frame->context.uc_mcontext;
}

static void call(void *handler)
{
    sim_cpu_call_handler(handler, fill_frame, leave_frame);
}

void sim_os_show_real_callers(void)
{
    const struct sim_thread *self = sim_thread_self();

    for (struct sim_handler *handler = self ? self->handler : NULL; handler;
         handler = handler->outer)
        if (handler->frame)
            sim_cpu_show_real_caller(handler->frame);
}

static void call_with_altstack(struct sim_thread *self, struct sim_handler *handler, int flags)
{
    stack_t stack = self->altstack;
    bool moves = flags & SA_ONSTACK && !is_on_altstack(self);

    handler->on_altstack |= moves;
    if (stack.ss_flags & SS_AUTODISARM)
        self->altstack = (stack_t){.ss_flags = SS_DISABLE};
    if (!moves || stack.ss_size < LEAST_USED_ALTSTACK_BYTES) {
        call(handler);
        return;
    }
    handler->stack_low = (uintptr_t)stack.ss_sp;
    handler->stack_high = handler->stack_low + stack.ss_size;
    declare_stack(self, handler);
    sim_cpu_call_on_stack(handler, call, (void *)handler->stack_high, &handler->left_sp);
    declare_stack(self, handler->outer);
}

/* The part of the simulated stack, below the red zone, that a handler has no right to read. */
static void guard_dead_stack(const struct sim_cpu *cpu, void (*guard)(uintptr_t, size_t))
{
    (void)cpu, (void)guard;
#ifdef SIM_ASAN
    uintptr_t end = cpu->sp - SIM_RED_ZONE_BYTES;

    if (cpu->sp > cpu->stack_low + SIM_RED_ZONE_BYTES && cpu->sp <= cpu->stack_high) {
        size_t bytes = SIM_MIN(end - cpu->stack_low, (size_t)DEAD_STACK_BYTES);

        guard(end - bytes, bytes);
    }
#endif
}

/* Returns the mask that the thread had before it. */
static uint64_t end_signal_wait(struct sim_thread *self)
{
    struct sim_signal_wait *wait = self->signal_wait;

    self->signal_wait = NULL;
    if (!wait->wait.outcome)
        sim_wake(&wait->wait, SIM_INTERRUPTED);
    return wait->mask_after;
}

static inline void enter(struct sim_thread *self, struct sim_handler *handler,
                         const struct sim_handling *handling, siginfo_t *info, ucontext_t *trap)
{
    struct sim_handler *outer = self->handler;

    *handler = (struct sim_handler){.outer = outer,
                                    .function = handling->function,
                                    .info = info,
                                    .trap = trap,
                                    .signal = info->si_signo,
                                    .on_altstack = outer && outer->on_altstack,
                                    .wait_was_over = self->wait && self->wait->outcome,
                                    .stack_low = self->altstack_low,
                                    .stack_high = (uintptr_t)__builtin_frame_address(0),
                                    .altstack = self->altstack,
                                    .guest_errno = self->guest_errno,
                                    .guest_depth = self->guest_depth,
                                    .call = self->call,
                                    .wait = self->wait};
    handler->mask = self->signal_wait ? end_signal_wait(self) : self->blocked;
    sim_pending_set_mask(self, self->blocked | handling->mask);
    self->handler = handler;
    self->guest_depth = 1;
}

static inline void run(struct sim_thread *self, struct sim_handler *handler, int flags)
{
    if (self->altstack.ss_size)
        call_with_altstack(self, handler, flags);
    else
        call(handler);
}

static inline void leave(struct sim_thread *self, const struct sim_handler *handler, bool returned)
{
    self->handler = handler->outer;
    if (!handler->trap) {
        int errno_after = self->guest_errno;

        guard_dead_stack(&self->cpu, sim_memory_unpoison);
        sim_emit(&(struct sim_os_event){SIM_HANDLER_LEFT, self, handler->signal,
                                        .count = returned && errno_after != ERRNO_CANARY});
        self->guest_errno = errno_after == ERRNO_CANARY ? handler->guest_errno : errno_after;
        self->handler_depth--;
    }
    self->guest_depth = handler->guest_depth;
    if (returned) {
        self->altstack = handler->altstack;
        sim_pending_set_mask(self, handler->mask);
    }
}

void sim_handler_run(const struct sim_handling *handling, siginfo_t *info)
{
    struct sim_thread *self = sim_kernel.current;
    struct sim_handler handler;

    enter(self, &handler, handling, info, NULL);
    self->handler_depth++;
    sim_emit(&(struct sim_os_event){SIM_HANDLER_ENTERED, self, handler.signal, .count = 1});
    self->guest_errno = ERRNO_CANARY;
    guard_dead_stack(&self->cpu, sim_memory_poison);
    run(self, &handler, handling->flags);
    leave(self, &handler, true);
}

void sim_handler_run_for_trap(const struct sim_handling *handling, siginfo_t *info,
                              ucontext_t *context)
{
    struct sim_thread *self = sim_kernel.current;
    struct sim_handler handler;

    enter(self, &handler, handling, info, context);
    run(self, &handler, handling->flags);
    leave(self, &handler, true);
}

const void *sim_thread_call_site(const struct sim_thread *thread)
{
    return thread->call.site == sim_cpu_handler_return ? (const char *)thread->handler->function + 1
                                                       : thread->call.site;
}

/* ---- Jumps ---- */

/* Gives up the stand-in that the handler interrupted. */
static void abandon_call(struct sim_thread *self, const struct sim_handler *handler)
{
    struct sim_wait *wait = handler->wait, *outer = handler->outer ? handler->outer->wait : NULL;

    self->call = handler->outer ? handler->outer->call : (struct sim_call){0};
    self->wait = outer;
    if (wait == outer)
        return;
    if (!wait->outcome)
        sim_wake(wait, SIM_INTERRUPTED);
    else if (wait->outcome == SIM_WOKEN && !handler->wait_was_over && wait->interrupted_by &&
             wait->queue)
        sim_wake_all(wait->queue); /* In Linux it had left the queue, so another got the wake-up. */
}

struct landing {
    void (*jump)(void *);
    void *argument;
};

static void land(void *argument)
{
    const struct landing *landing = argument;

    declare_stack(sim_kernel.current, sim_kernel.current->handler);
    landing->jump(landing->argument);
}

/* Not sanitised, since nothing would clean up after its frame on a stack that it leaves. */
SIM_UNSANITIZED void sim_handlers_jump(const char *name, uintptr_t sp, void (*jump)(void *),
                                       void *argument)
{
    struct sim_thread *self = sim_kernel.current;
    void *other_stack = NULL;

    for (struct sim_handler *handler;
         (handler = self->handler) && (sp < handler->stack_low || sp >= handler->stack_high);) {
        if (!handler->trap && handler->guest_depth <= 0) {
            self->call.name = name;
            sim_stop_call(SIM_UNMODELLED,
                          "to leave a signal handler that interrupted the VM's code");
        }
        if (!handler->trap)
            abandon_call(self, handler);
        leave(self, handler, false);
        self->guest_depth = SIM_MAX(self->guest_depth, 1);
        other_stack = handler->left_sp ? handler->left_sp : other_stack;
    }
    /* A sanitizer and _FORTIFY_SOURCE both take a jump to stay on one stack. */
    if (other_stack)
        sim_cpu_call_on_stack(&(struct landing){jump, argument}, land, other_stack, &other_stack);
    jump(argument);
    abort();
}
