/* For a profiler to open. */
void add_ticks(unsigned count);

static _Thread_local volatile unsigned ticks;

void add_ticks(unsigned count)
{
    ticks += count;
}
