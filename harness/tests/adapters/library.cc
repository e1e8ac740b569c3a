// A shared library that leans on all that a C++ thread has. It aborts where something is amiss, and
// must pass on the real system too.
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), abort()))

namespace
{

std::atomic<int> alive, statics_made;

struct own {
    std::string text = std::string(100, 'x');
    own()
    {
        alive++;
    }
    ~own()
    {
        alive--;
    }
};

thread_local own object;
__attribute__((tls_model("initial-exec"))) __thread int number = 7;

struct slow {
    std::vector<int> numbers = std::vector<int>(10);
    slow()
    {
        if (statics_made++ == 0)
            throw std::runtime_error("the first try fails");
        sched_yield();
        numbers[9] = 9;
    }
};

int read_static()
{
    try {
        static slow instance;
        return instance.numbers[9];
    } catch (const std::runtime_error &) {
        sched_yield(); // with an exception in hand, which belongs to this thread alone
        REQUIRE(std::current_exception());
    }
    return read_static();
}

void work(int id)
{
    REQUIRE(number == 7 && object.text.size() == 100 && !std::current_exception());
    number = id;
    object.text += std::to_string(id);
    REQUIRE(read_static() == 9);
    sched_yield();
    REQUIRE(number == id && object.text.substr(100) == std::to_string(id));
}

void wait_for_a_thread()
{
    std::mutex lock;
    std::condition_variable changed;
    std::once_flag once;
    bool done = false;
    std::unique_lock<std::mutex> held(lock);
    std::thread thread([&] {
        std::lock_guard<std::mutex> also_held(lock);
        std::call_once(once, [&] { done = true; });
        changed.notify_one();
    });

    changed.wait(held, [&] { return done; });
    thread.join();
}

// libstdc++ waits for these on a futex of its own.
void wait_for_a_future_and_an_atomic()
{
    std::promise<int> promise;
    std::future<int> future = promise.get_future();
    std::atomic<int> go(0);
    std::thread thread([&] {
        go.wait(0);
        promise.set_value(7);
    });

    REQUIRE(future.wait_for(std::chrono::milliseconds(1)) == std::future_status::timeout);
    go = 1;
    go.notify_one();
    REQUIRE(future.get() == 7);
    thread.join();
}

void count_cleanup(void *count)
{
    ++*static_cast<int *>(count);
}

void *exit_early(void *count)
{
    own local;

    pthread_cleanup_push(count_cleanup, count);
    pthread_exit(count);
    pthread_cleanup_pop(0);
}

void let_a_thread_exit()
{
    int before = alive, cleanups = 0;
    pthread_t thread;
    void *result;

    REQUIRE(pthread_create(&thread, nullptr, exit_early, &cleanups) == 0);
    REQUIRE(pthread_join(thread, &result) == 0 && result == &cleanups);
    REQUIRE(cleanups == 1 && alive == before);
}

void throw_out_of_call_once()
{
    std::once_flag once;
    int tries = 0;
    auto attempt = [&] {
        try {
            std::call_once(once, [&] {
                sched_yield();
                if (++tries == 1)
                    throw std::runtime_error("the first try fails");
            });
        } catch (const std::runtime_error &) {
            sched_yield();
        }
    };
    std::thread first(attempt), second(attempt);

    attempt();
    first.join();
    second.join();
    REQUIRE(tries == 2);
}

pid_t pid_in_constructor = getpid();

} // namespace

// The simulated pid shows that a call reached its stand-in.
extern "C" int exercise()
{
    std::vector<std::thread> threads;

    REQUIRE(number == 7);
    threads.reserve(3);
    for (int id = 0; id < 3; id++)
        threads.emplace_back(work, id);
    for (std::thread &thread : threads)
        thread.join();
    REQUIRE(alive <= 1 && statics_made == 2);
    wait_for_a_thread();
    wait_for_a_future_and_an_atomic();
    let_a_thread_exit();
    throw_out_of_call_once();

    auto found = reinterpret_cast<pid_t (*)()>(dlsym(RTLD_DEFAULT, "getpid"));
    auto now = std::chrono::system_clock::now().time_since_epoch();
    printf("pid %d, by dlsym %d, in the constructor %d, at %ld\n", getpid(), found(),
           pid_in_constructor, long(std::chrono::duration_cast<std::chrono::seconds>(now).count()));
    return 0;
}
