/* Usage: relacy RUNS
 * Has Relacy try that many random schedules of the ring in ring.c. */
#include <relacy/relacy.hpp>

namespace
{

constexpr unsigned SLOTS = 8, ITEMS = 16;

struct ring : rl::test_suite<ring, 2> {
    rl::atomic<unsigned> head, tail;
    rl::var<unsigned> slots[SLOTS];

    void before()
    {
        head($) = 0;
        tail($) = 0;
    }

    void produce(unsigned item)
    {
        unsigned at = head($).load(rl::mo_relaxed);

        while (at - tail($).load(rl::mo_acquire) == SLOTS)
            rl::yield(1, $);
        slots[at % SLOTS]($) = item;
        head($).store(at + 1, rl::mo_release);
    }

    void consume(unsigned item)
    {
        unsigned at = tail($).load(rl::mo_relaxed);

        while (head($).load(rl::mo_acquire) == at)
            rl::yield(1, $);
        RL_ASSERT(slots[at % SLOTS]($) == item);
        tail($).store(at + 1, rl::mo_release);
    }

    void thread(unsigned index)
    {
        for (unsigned item = 0; item < ITEMS; item++)
            index == 0 ? produce(item) : consume(item);
    }
};

} // namespace

int main(int argc, char **argv)
{
    rl::test_params params;

    if (argc != 2)
        return 2;
    params.iteration_count = strtoull(argv[1], nullptr, 10);
    return !rl::simulate<ring>(params);
}
