/* The main function of every CUnit program in the project. */
#ifndef SUITE_H
#define SUITE_H

#include <CUnit/Basic.h>
#include <string.h>

struct suite_test {
    const char *name;
    void (*run)(void);
};

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */

/* Runs the tests, or only the one that is named. */
static inline int suite_run(const struct suite_test *tests, size_t count, const char *only)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    CU_pSuite suite = CU_add_suite("tests", NULL, NULL);
    for (size_t i = 0; i < count; i++)
        if (!only || strcmp(only, tests[i].name) == 0)
            CU_add_test(suite, tests[i].name, tests[i].run);
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();

    int failed = CU_get_number_of_failures() > 0 || CU_get_number_of_asserts() == 0;
    CU_cleanup_registry();
    return failed;
}

#define SUITE(...)                                                                          \
    int main(int argc, char **argv)                                                         \
    {                                                                                       \
        static const struct suite_test tests[] = {__VA_ARGS__};                             \
        return suite_run(tests, sizeof tests / sizeof tests[0], argc > 1 ? argv[1] : NULL); \
    }

#endif
