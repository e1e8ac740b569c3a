/* Memory runs out at each allocation in turn. The linker sends the core's allocations here. */
#include "suite.h"

#include "fake_vm.h"

#include <limits.h>

static struct vm vm;
static long allowance = LONG_MAX, live_blocks;
static bool only_one_fails;

static bool is_granted(void)
{
    allowance--;
    return only_one_fails ? allowance != -1 : allowance >= 0;
}

#define WRAP(type, name, parameters, arguments, is_new) \
    type __real_##name parameters;                      \
    type __wrap_##name parameters;                      \
    type __wrap_##name parameters                       \
    {                                                   \
        if (!is_granted())                              \
            return NULL;                                \
        live_blocks += (is_new);                        \
        return __real_##name arguments;                 \
    }

WRAP(void *, malloc, (size_t bytes), (bytes), true)
WRAP(void *, calloc, (size_t count, size_t bytes), (count, bytes), true)
WRAP(void *, realloc, (void *block, size_t bytes), (block, bytes), !block)
WRAP(char *, strdup, (const char *text), (text), true)

void __real_free(void *block);
void __wrap_free(void *block);
void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

static void replace_b(void)
{
    static const struct prof_inlined inlined = {.function = {.name = "x", .bailout = "why"}};
    static const struct prof_deopt_point point = {0};
    struct prof_code code = vm_code("new", B);

    code.inlined = &inlined;
    code.inlined_count = 1;
    code.deopt_points = &point;
    code.deopt_point_count = 1;
    prof_code_created(vm.isolate, &code);
    vm_call(&vm, B);
    vm_tick(&vm);
    prof_code_deoptimized(vm.thread, &vm.registers, B, 0, "why");
    prof_code_copied(vm.isolate, A, B, 1);
    vm_tick(&vm);
}

static void profile_a_little(void)
{
    struct prof_profile *profile = NULL;

    prof_profile_start(vm.isolate, "other", NULL);
    vm_tick(&vm);
    replace_b();
    prof_code_bailed_out(vm.isolate, A, "why");
    prof_sample_allocation(vm.thread, &vm.registers, "List", 8);
    CU_ASSERT_FATAL(prof_profile_stop(vm.isolate, "p", &profile) == PROF_OK);

    uint64_t resolved = prof_counter(vm.isolate, PROF_RESOLVED);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->hit_count, resolved);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->listed_count, resolved);
    CU_ASSERT_EQUAL(resolved + prof_counter(vm.isolate, PROF_LOST_NO_MEMORY) +
                        prof_counter(vm.isolate, PROF_LOST_UNRESOLVED),
                    3);
    CU_ASSERT_PTR_NULL(strstr(vm_samples(&vm), "b a"));
    prof_profile_free(profile);
}

static void sample(void)
{
    if (!vm_open(&vm, (struct prof_options){0}))
        return;
    vm_enter(&vm);
    vm_call(&vm, A);
    struct prof_profile_options options = {
        .max_samples = PROF_ALL_SAMPLES, .thread = vm.thread, .registers = &vm.registers};
    if (prof_profile_start(vm.isolate, "p", &options) == PROF_OK)
        profile_a_little();
    vm_close(&vm);
}

static bool name_native(void *data, uintptr_t address, struct prof_native *native)
{
    (void)data;
    native->function.name = "read";
    return address == NOWHERE;
}

static void name_a_native(void)
{
    if (!vm_open(&vm, (struct prof_options){.name_native = name_native}))
        return;
    vm_enter(&vm);
    vm_call(&vm, A);
    vm_exit(&vm, NOWHERE);
    if (prof_profile_start(vm.isolate, "p", NULL) == PROF_OK) {
        vm_tick(&vm);

        const char *seen = vm_samples(&vm);
        CU_ASSERT(strcmp(seen, "read a") == 0 || (allowance < 0 && strncmp(seen, "lost_", 5) == 0));
    }
    vm_close(&vm);
}

static void replay_a_little(struct prof_isolate *isolate)
{
    static const struct prof_position position = {1, 7};
    static const struct prof_deopt_point point = {.depth = 1, .frames = &position};
    static const uintptr_t addresses[] = {A + AT_BODY, A + AT_BODY};
    struct prof_profile *profile = NULL;
    uint64_t kept = 0;

    enum prof_error error = prof_replay_deopt(isolate, A, &point, "why");
    CU_ASSERT(error == PROF_OK || (error == PROF_NO_MEMORY && allowance < 0));
    for (uint32_t count = 1; count <= 2; count++)
        kept += prof_replay_tick(isolate, &(struct prof_raw_tick){.addresses = addresses,
                                                                  .count = count}) == PROF_OK;
    CU_ASSERT_FATAL(prof_profile_stop(isolate, "p", &profile) == PROF_OK);
    CU_ASSERT_EQUAL(prof_profile_info(profile)->hit_count, kept);
    CU_ASSERT_EQUAL(prof_counter(isolate, PROF_LOST_NO_MEMORY), 2 - kept);
    prof_profile_free(profile);
}

static void replay(void)
{
    struct prof_code code = vm_code("a", A);
    struct prof_isolate *isolate;

    if (prof_isolate_create(&(struct prof_options){.offline = true}, &isolate) != PROF_OK)
        return;
    if (prof_code_created(isolate, &code) == PROF_OK &&
        prof_profile_start(isolate, "p", NULL) == PROF_OK)
        replay_a_little(isolate);
    prof_isolate_destroy(isolate);
}

/* Fails each allocation of the job, with all later ones and then alone. Returns their number. */
static long fail_each_allocation(void (*job)(void))
{
    long allocations = 0;

    for (int mode = 0; mode < 2; mode++) {
        only_one_fails = mode;
        allocations = 0;
        do {
            live_blocks = 0;
            allowance = allocations++;
            job();
            CU_ASSERT_EQUAL(live_blocks, 0);
        } while (allowance < 0);
    }
    allowance = LONG_MAX; /* gcov allocates at exit */
    return allocations - 1;
}

static void nothing_leaks_or_is_misnamed(void)
{
    CU_ASSERT(fail_each_allocation(sample) >= 40);
}

static void a_native_is_named_or_its_tick_is_lost(void)
{
    CU_ASSERT(fail_each_allocation(name_a_native) >= 20);
}

static void a_replayed_tick_is_kept_or_counted(void)
{
    CU_ASSERT(fail_each_allocation(replay) >= 8);
}

SUITE(TEST(nothing_leaks_or_is_misnamed), TEST(a_native_is_named_or_its_tick_is_lost),
      TEST(a_replayed_tick_is_kept_or_counted))
