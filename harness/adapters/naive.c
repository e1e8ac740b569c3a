/* The profiler that most people write first: an interval timer, a walk along the frame pointers,
 * and names looked up at the end. It knows nothing of inlining, and is wrong in prologues and
 * wherever an address has been used twice. That makes it the harness's canary, and it is short
 * enough to copy as the start of an adapter of your own. */
#include "profsim.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

enum {
    BUFFER_WORDS = 1 << 20,
    DEPTH_MAX = 2048
};

struct code {
    uintptr_t start, end;
    const char *name;
    struct code *older;
};

struct thread {
    struct profsim_thread *shown;
    uintptr_t stack_end;
    struct thread *next;
    size_t used;
    uintptr_t *buffer; /* each sample is its depth, and then its addresses */
};

struct isolate {
    struct code *newest_code;
    struct thread *threads;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t current_thread;
static unsigned profiles_running;
static struct sigaction old_action;

static void on_signal(int signal, siginfo_t *info, void *context)
{
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    struct thread *thread = pthread_getspecific(current_thread);

    (void)signal;
    (void)info;
    if (!thread || thread->used + 1 + DEPTH_MAX > BUFFER_WORDS) {
        profsim_report_loss(NULL, thread ? "the buffer is full" : "an unknown thread");
        return;
    }

    uintptr_t *sample = &thread->buffer[thread->used];
    uintptr_t below = (uintptr_t)registers[REG_RSP], fp = (uintptr_t)registers[REG_RBP];
    size_t depth = 0;

    sample[++depth] = (uintptr_t)registers[REG_RIP];
    while (depth < DEPTH_MAX && fp >= below && fp && fp <= thread->stack_end - 16) {
        sample[++depth] = ((const uintptr_t *)fp)[1];
        below = fp + 16;
        fp = ((const uintptr_t *)fp)[0];
    }
    sample[0] = depth;
    thread->used += 1 + depth;
}

static int setup(const struct profsim_settings *settings)
{
    (void)settings;
    return pthread_key_create(&current_thread, NULL);
}

static void teardown(void)
{
    pthread_key_delete(current_thread);
}

static int isolate_created(struct profsim_isolate *isolate)
{
    isolate->data = calloc(1, sizeof(struct isolate));
    return !isolate->data;
}

static int thread_started(struct profsim_thread *shown)
{
    struct isolate *isolate = shown->isolate->data;
    struct thread *thread = malloc(sizeof *thread);
    pthread_attr_t attributes;
    void *stack;
    size_t size;

    if (!thread)
        return 1;
    thread->buffer = mmap(NULL, BUFFER_WORDS * sizeof *thread->buffer, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (thread->buffer == MAP_FAILED) {
        free(thread);
        return 1;
    }
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &stack, &size);
    pthread_attr_destroy(&attributes);
    thread->shown = shown;
    thread->stack_end = (uintptr_t)stack + size;
    thread->used = 0;

    pthread_mutex_lock(&lock);
    thread->next = isolate->threads;
    isolate->threads = thread;
    pthread_mutex_unlock(&lock);
    return pthread_setspecific(current_thread, thread);
}

static void thread_ending(struct profsim_thread *thread)
{
    (void)thread;
    pthread_setspecific(current_thread, NULL);
}

static int code_event(struct profsim_thread *thread, const struct sim_code_event *event)
{
    struct isolate *isolate = thread->isolate->data;
    const struct sim_code *made = event->code;

    if ((event->change != SIM_CODE_CREATED && event->change != SIM_CODE_MOVED) ||
        made->function.kind == SIM_CODE_HIDDEN)
        return 0;

    struct code *code = malloc(sizeof *code);
    if (!code)
        return 1;
    pthread_mutex_lock(&lock);
    *code = (struct code){made->start, made->start + made->size, made->function.name,
                          isolate->newest_code};
    isolate->newest_code = code;
    pthread_mutex_unlock(&lock);
    return 0;
}

static void set_timer(uint64_t interval_ns)
{
    uint64_t us = (interval_ns + 999) / 1000;
    struct timeval interval = {(time_t)(us / 1000000), (suseconds_t)(us % 1000000)};

    setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};

    (void)start;
    pthread_mutex_lock(&lock);
    if (profiles_running++ == 0) {
        sigaction(SIGPROF, &action, &old_action);
        set_timer(thread->isolate->settings->interval_ns);
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate;
    (void)title;
    pthread_mutex_lock(&lock);
    if (--profiles_running == 0) {
        set_timer(0);
        sigaction(SIGPROF, &old_action, NULL); /* fatal, if a signal is still on its way */
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

static const char *name_at(const struct isolate *isolate, uintptr_t address)
{
    for (const struct code *code = isolate->newest_code; code; code = code->older)
        if (address >= code->start && address < code->end)
            return code->name;
    return NULL;
}

static void report_samples(const struct isolate *isolate, const struct thread *thread,
                           size_t max_depth)
{
    struct profsim_frame frames[DEPTH_MAX] = {0};

    for (const uintptr_t *at = thread->buffer; at < thread->buffer + thread->used; at += 1 + *at) {
        size_t depth = 0;

        for (size_t i = 1; i <= *at; i++)
            if ((frames[depth].name = name_at(isolate, at[i])))
                depth++;
        profsim_report_sample(thread->shown,
                              &(struct profsim_sample){
                                  .frames = frames,
                                  .depth = depth < max_depth ? depth : max_depth,
                                  .incomplete = depth > max_depth || *at == DEPTH_MAX,
                              });
    }
}

static void isolate_destroyed(struct profsim_isolate *shown)
{
    struct isolate *isolate = shown->data;

    for (struct thread *thread; (thread = isolate->threads); free(thread)) {
        report_samples(isolate, thread, shown->settings->max_depth);
        munmap(thread->buffer, BUFFER_WORDS * sizeof *thread->buffer);
        isolate->threads = thread->next;
    }
    for (struct code *code; (code = isolate->newest_code); free(code))
        isolate->newest_code = code->older;
    free(isolate);
}

const struct profsim_adapter naive_adapter = {
    .name = "naive",
    .claims = PROFSIM_NATIVES | PROFSIM_CPU_TIME | PROFSIM_NO_STATIC_STATE,
    .setup = setup,
    .teardown = teardown,
    .isolate_created = isolate_created,
    .isolate_destroyed = isolate_destroyed,
    .thread_started = thread_started,
    .thread_ending = thread_ending,
    .code_event = code_event,
    .start = start,
    .stop = stop,
};
