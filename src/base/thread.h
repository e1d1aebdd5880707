// Threads, a lock and the time, on POSIX and Windows.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#ifndef _WIN32
#include <pthread.h>
#endif

typedef struct thread {
#ifdef _WIN32
    void *handle;
#else
    pthread_t handle;
#endif
    void (*run)(void *argument);
    void *argument;
} thread;

/// `self` must stay where it is until ear_thread_join().
bool ear_thread_start(thread *self, void (*run)(void *argument), void *argument);
void ear_thread_join(thread *self);
void ear_sleep(double seconds);

/// A monotonic clock. Not for the audio thread: it may be a system call.
double ear_seconds_now(void);

/// A lock for short sections that are seldom contended; all zeros is unlocked. A waiter polls, so releasing is a plain
/// store and a call costs one atomic instruction where a system mutex costs two.
typedef struct lock {
    atomic_bool held;
} lock;

void ear_lock_wait(lock *self);

static inline void lock_acquire(lock *self) {
    if (atomic_exchange_explicit(&self->held, true, memory_order_acquire))
        ear_lock_wait(self);
}

static inline void lock_release(lock *self) {
    atomic_store_explicit(&self->held, false, memory_order_release);
}
