/* Instrumented or not, each operation keeps its meaning, and passes one point. */
#include "rig.h"
#include "suite.h"

static char seen[1024];
static const volatile void *volatile escaped; /* or clang would drop the operations on a local */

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

    escaped = &number;
    escaped = &flag;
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
    escaped = NULL;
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

    escaped = pointers;
    atomic_store(next++, atomic_load_explicit(&pointers[1], memory_order_acquire) + 1);
    CU_ASSERT(next == pointers + 1 && *atomic_load(first) == 'b');
    escaped = NULL;
}

static void operands_are_evaluated_once_and_before_the_point(void)
{
    seen[0] = 0;
    rig_run_guest((struct sim_os_config){.choose = note_operation}, nest_operations);
    CU_ASSERT_STRING_EQUAL(seen, "load store load ");
}

static void use_builtins(void)
{
    static int number;

    __atomic_store_n(&number, 1, __ATOMIC_RELEASE);
    CU_ASSERT_EQUAL(__atomic_fetch_add(&number, 2, __ATOMIC_RELAXED), 1);
    CU_ASSERT_EQUAL(__sync_fetch_and_or(&number, 4), 3);
    CU_ASSERT(__sync_bool_compare_and_swap(&number, 7, 8));
    CU_ASSERT_EQUAL(__sync_lock_test_and_set(&number, 1), 8);
    __sync_lock_release(&number);
    CU_ASSERT_EQUAL(number, 0);
}

static void builtins_are_points(void)
{
    seen[0] = 0;
    rig_run_guest((struct sim_os_config){.choose = note_operation}, use_builtins);
    CU_ASSERT_STRING_EQUAL(seen, "store fetch_add fetch_or compare_exchange exchange store ");
}

static int counter;

static size_t add_ten(void *data, const struct sim_choice *choice)
{
    (void)data;
    counter += choice->point == SIM_AT_ATOMIC ? 10 : 0;
    return 0;
}

static void increment_by_builtins(void)
{
    __atomic_store_n(&counter, __atomic_load_n(&counter, __ATOMIC_SEQ_CST) + 1, __ATOMIC_SEQ_CST);
}

static void an_update_can_be_lost_between_nested_builtins(void)
{
    struct sim_tally tally = {0};

    rig_run_guest((struct sim_os_config){.choose = add_ten, .tally = &tally},
                  increment_by_builtins);
    CU_ASSERT_EQUAL(counter, 10 * ((int)tally.points[SIM_AT_ATOMIC] - 1) + 1);
}

static void operations_work_outside_a_run(void)
{
    use_every_operation();
}

SUITE(TEST(every_operation_is_a_point), TEST(operands_are_evaluated_once_and_before_the_point),
      TEST(builtins_are_points), TEST(an_update_can_be_lost_between_nested_builtins),
      TEST(operations_work_outside_a_run))
