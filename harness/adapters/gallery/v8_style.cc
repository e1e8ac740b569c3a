// In the style of V8. Each isolate has a std::thread that asks every thread for a sample, and then
// signals it. The handler ignores a signal that nobody asked for, so a sweep has to ask too.
//
//     c++ v8_style.cc $(pkg-config --cflags --libs profsim)
#include "walk.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <list>
#include <mutex>
#include <pthread.h>
#include <thread>

namespace
{

class Sampler
{
  public:
    void Attach(profsim_thread *thread)
    {
        thread_ = thread;
        handle_ = pthread_self();
    }

    void Ask()
    {
        asked_ = true;
        pthread_kill(handle_, SIGPROF);
    }

    void OnSignal(const void *context)
    {
        if (asked_.exchange(false))
            walk_and_report(thread_, walk_registers_in(context), false);
        else
            profsim_report_loss(nullptr, "not asked for");
    }

  private:
    profsim_thread *thread_ = nullptr;
    pthread_t handle_ = 0;
    std::atomic<bool> asked_{false};
};

thread_local Sampler this_thread;

class Profiler
{
  public:
    static Profiler &Of(const profsim_isolate *isolate)
    {
        return *static_cast<Profiler *>(isolate->data);
    }

    void Add(Sampler *sampler)
    {
        std::lock_guard<std::mutex> held(mutex_);
        samplers_.push_back(sampler);
    }

    void Remove(Sampler *sampler)
    {
        std::lock_guard<std::mutex> held(mutex_);
        samplers_.remove(sampler);
    }

    void Start(std::chrono::nanoseconds interval)
    {
        std::lock_guard<std::mutex> held(mutex_);
        if (profiles_ == 0)
            ticker_ = std::thread(&Profiler::Tick, this, interval);
        profiles_++;
    }

    void Stop()
    {
        std::unique_lock<std::mutex> held(mutex_);
        if (--profiles_ > 0)
            return;
        held.unlock();
        stopped_.notify_one();
        ticker_.join();
    }

  private:
    void Tick(std::chrono::nanoseconds interval)
    {
        std::unique_lock<std::mutex> held(mutex_);
        while (!stopped_.wait_for(held, interval, [this] { return profiles_ == 0; }))
            for (Sampler *sampler : samplers_)
                sampler->Ask();
    }

    std::mutex mutex_;
    std::condition_variable stopped_;
    std::list<Sampler *> samplers_;
    unsigned profiles_ = 0;
    std::thread ticker_;
};

// A hunt refuses memory and threads, and no exception may leave a callback.
template <typename Action> int Try(Action action)
{
    try {
        action();
        return 0;
    } catch (const std::exception &) {
        return 1;
    }
}

struct sigaction old_action;

} // namespace

int main(int argc, char **argv)
{
    static profsim_adapter adapter;

    adapter.name = "v8-style";
    adapter.claims = PROFSIM_ADDRESSES | PROFSIM_INLINING | PROFSIM_NATIVES | PROFSIM_WALL_TIME;
    adapter.setup = [](const profsim_settings *) {
        struct sigaction action = {};

        action.sa_sigaction = [](int, siginfo_t *, void *context) {
            this_thread.OnSignal(context);
        };
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        return sigaction(SIGPROF, &action, &old_action);
    };
    adapter.teardown = [] {
        sigaction(SIGPROF, &old_action, nullptr);
        walk_teardown();
    };
    adapter.isolate_created = [](profsim_isolate *isolate) {
        return Try([=] { isolate->data = new Profiler; });
    };
    adapter.isolate_destroyed = [](profsim_isolate *isolate) { delete &Profiler::Of(isolate); };
    adapter.thread_started = [](profsim_thread *thread) {
        walk_thread_started(thread);
        this_thread.Attach(thread);
        return Try([=] { Profiler::Of(thread->isolate).Add(&this_thread); });
    };
    adapter.thread_ending = [](profsim_thread *thread) {
        Profiler::Of(thread->isolate).Remove(&this_thread);
    };
    adapter.code_event = walk_code_event;
    adapter.start = [](profsim_thread *thread, const profsim_start *) {
        std::chrono::nanoseconds interval(thread->isolate->settings->interval_ns);

        return Try([=] { Profiler::Of(thread->isolate).Start(interval); });
    };
    adapter.stop = [](profsim_isolate *isolate, const char *) {
        return Try([=] { Profiler::Of(isolate).Stop(); });
    };
    adapter.request_sample = [](profsim_thread *) { this_thread.Ask(); };
    return profsim_main(argc, argv, &adapter);
}
