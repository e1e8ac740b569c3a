/* Instrumented or not, each operation keeps its meaning, and passes one point. */
#include "rig.h"
#include "suite.h"

static char seen[1024];

static size_t note_operation(void *data, const struct sim_choice *choice)
{
    size_t length = strlen(seen);

    (void)data;
    if (choice->point == SIM_AT_ATOMIC && choice->site)
        snprintf(seen + length, sizeof seen - length, "%s ", choice->what + strlen("atomic_"));
    return 0;
}

static void use_every_operation(void)
{
    atomic_uchar number = 0;
    atomic_flag flag = ATOMIC_FLAG_INIT;
    unsigned char expected = 1;

    atomic_store(&number, 12);
    CU_ASSERT_EQUAL(atomic_fetch_add(&number, 3), 12);
    CU_ASSERT_EQUAL(atomic_fetch_sub_explicit(&number, 1, memory_order_relaxed), 15);
    CU_ASSERT_EQUAL(atomic_fetch_and(&number, 6), 14);
    CU_ASSERT_EQUAL(atomic_fetch_or(&number, 3), 6);
    CU_ASSERT_EQUAL(atomic_fetch_xor(&number, 2), 7);
    CU_ASSERT(!atomic_compare_exchange_strong(&number, &expected, 9) && expected == 5);
    CU_ASSERT(atomic_compare_exchange_weak(&number, &expected, 9));
    CU_ASSERT_EQUAL(atomic_exchange(&number, 0), 9);
    CU_ASSERT_FALSE(atomic_flag_test_and_set(&flag));
    CU_ASSERT_TRUE(atomic_flag_test_and_set_explicit(&flag, memory_order_acquire));
    atomic_flag_clear(&flag);
}

static void every_operation_is_a_point(void)
{
    seen[0] = 0;
    rig_run_guest((struct sim_os_config){.choose = note_operation}, use_every_operation);
#ifdef PROFSIM_INSTRUMENTED
    CU_ASSERT_STRING_EQUAL(seen,
                           "store fetch_add fetch_sub fetch_and fetch_or fetch_xor "
                           "compare_exchange compare_exchange exchange exchange exchange store ");
#else
    CU_ASSERT_STRING_EQUAL(
        seen, "store fetch_add fetch_sub fetch_and fetch_or fetch_xor compare_exchange_strong "
              "compare_exchange_weak exchange flag_test_and_set flag_test_and_set flag_clear ");
#endif
}

static void nest_operations(void)
{
    static const char text[] = "ab";
    _Atomic(const char *) pointers[2] = {text, text}, *next = pointers;
    const _Atomic(const char *) *first = pointers;

    atomic_store(next++, atomic_load_explicit(&pointers[1], memory_order_acquire) + 1);
    CU_ASSERT(next == pointers + 1 && *atomic_load(first) == 'b');
}

static void operands_are_evaluated_once_and_before_the_point(void)
{
    seen[0] = 0;
    rig_run_guest((struct sim_os_config){.choose = note_operation}, nest_operations);
    CU_ASSERT_STRING_EQUAL(seen, "load store load ");
}

static void operations_work_outside_a_run(void)
{
    use_every_operation();
}

SUITE(TEST(every_operation_is_a_point), TEST(operands_are_evaluated_once_and_before_the_point),
      TEST(operations_work_outside_a_run))
