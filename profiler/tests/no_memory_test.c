/* Memory runs out at each allocation in turn. The linker sends the core's allocations here. */
#include "suite.h"

#include "fake_vm.h"

static struct vm vm;
static long allowance, live_blocks;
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

static void run_with(long allocations)
{
    allowance = allocations;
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

static void nothing_leaks_or_is_misnamed(void)
{
    for (int mode = 0; mode < 2; mode++) {
        long allocations = 0;

        only_one_fails = mode;
        do {
            run_with(allocations++);
            CU_ASSERT_EQUAL(live_blocks, 0);
        } while (allowance < 0);
        CU_ASSERT(allocations > 40);
    }
}

SUITE(TEST(nothing_leaks_or_is_misnamed))
