#include "base/thread.h"

#ifdef _WIN32
#include <windows.h>

static DWORD WINAPI enter(void *argument) {
    thread *self = argument;
    self->run(self->argument);
    return 0;
}

bool ear_thread_start(thread *self, void (*run)(void *argument), void *argument) {
    *self = (thread){.run = run, .argument = argument};
    self->handle = CreateThread(NULL, 0, enter, self, 0, NULL);
    return self->handle != NULL;
}

void ear_thread_join(thread *self) {
    WaitForSingleObject(self->handle, INFINITE);
    CloseHandle(self->handle);
}

void ear_sleep(double seconds) {
    Sleep((DWORD)(seconds * 1000 + 0.999));
}

double ear_seconds_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

static void give_way(void) {
    SwitchToThread();
}
#else
#include <sched.h>
#include <time.h>

static void *enter(void *argument) {
    thread *self = argument;
    self->run(self->argument);
    return NULL;
}

bool ear_thread_start(thread *self, void (*run)(void *argument), void *argument) {
    *self = (thread){.run = run, .argument = argument};
    return pthread_create(&self->handle, NULL, enter, self) == 0;
}

void ear_thread_join(thread *self) {
    pthread_join(self->handle, NULL);
}

void ear_sleep(double seconds) {
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)}, NULL);
}

double ear_seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void give_way(void) {
    sched_yield();
}
#endif

void ear_lock_wait(lock *self) {
    enum { SPINS = 256, YIELDS = SPINS + 64 };
    for (int tries = 0; atomic_load_explicit(&self->held, memory_order_relaxed) ||
                        atomic_exchange_explicit(&self->held, true, memory_order_acquire);) {
        // Sleeping in the end lets a holder of lower priority run.
        if (tries >= YIELDS)
            ear_sleep(50e-6);
        else if (tries++ >= SPINS)
            give_way();
    }
}
