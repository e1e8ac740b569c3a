/* Ticks wait in a ring for each thread, and must come out in the order in which they were taken. */
#include "suite.h"

#include "fake_vm.h"
#include "thread.h"

#include <semaphore.h>

enum {
    WORKERS = 4
};

static struct vm vm;
static bool ending;
static sem_t done;
static struct worker {
    pthread_t id;
    sem_t turn;
} workers[WORKERS];

/* Workers take turns, so they can all stand on the one fake stack. */
static void *work(void *data)
{
    struct worker *worker = data;
    struct prof_thread *thread = NULL;

    CU_ASSERT_EQUAL(prof_thread_attach(vm.isolate, &vm.thread->stack.fields, &thread), PROF_OK);
    if (thread)
        thread->stack = vm.thread->stack;
    while (sem_post(&done) == 0 && sem_wait(&worker->turn) == 0 && !ending)
        vm_tick(&vm);
    prof_thread_detach(thread);
    return NULL;
}

static void begin(void)
{
    ending = false;
    sem_init(&done, 0, 0);
    CU_ASSERT_FATAL(vm_open(&vm, (struct prof_options){0}));
    vm_enter(&vm);
    vm_call(&vm, A);
    for (struct worker *worker = workers; worker < workers + WORKERS; worker++) {
        sem_init(&worker->turn, 0, 0);
        CU_ASSERT_FATAL(pthread_create(&worker->id, NULL, work, worker) == 0);
        sem_wait(&done);
    }
    CU_ASSERT_FATAL(prof_profile_start(vm.isolate, "p", NULL) == PROF_OK);
}

static void end(void)
{
    ending = true;
    for (struct worker *worker = workers; worker < workers + WORKERS; worker++) {
        sem_post(&worker->turn);
        pthread_join(worker->id, NULL);
    }
    vm_close(&vm);
}

static void tick_on(size_t worker, uintptr_t code)
{
    vm.registers.pc = code + AT_BODY;
    sem_post(&workers[worker].turn);
    sem_wait(&done);
}

static void ticks_come_out_by_time(void)
{
    static const size_t order[] = {2, 0, 3, 3, 1, 0, 2, 1, 3};
    static const uintptr_t code[] = {A, B, C};

    begin();
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        tick_on(order[i], code[i % 3]);
    CU_ASSERT_STRING_EQUAL(vm_samples(&vm), "a; b; c; a; b; c; a; b; c");
    end();
}

static void each_sees_the_code_of_its_own_time(void)
{
    static const char *const names[WORKERS] = {"w", "x", "y", "z"};

    begin();
    for (size_t i = 0; i < WORKERS; i++) {
        struct prof_code code = vm_code(names[i], A);

        CU_ASSERT_EQUAL(prof_code_created(vm.isolate, &code), PROF_OK);
        tick_on(i, A);
        tick_on(WORKERS - 1 - i, A);
    }
    CU_ASSERT_STRING_EQUAL(vm_samples(&vm), "w; w; x; x; y; y; z; z");
    end();
}

SUITE(TEST(ticks_come_out_by_time), TEST(each_sees_the_code_of_its_own_time))
