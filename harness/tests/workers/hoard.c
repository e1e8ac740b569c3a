/* The shared library of hoarder.c. */
int hoard_count(void);

int hoard_count(void)
{
    static int count;

    return count++;
}
