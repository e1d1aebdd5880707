// Waiting for another thread without depending on how fast it runs.
#pragma once

#include "base/thread.h"
#include "support/check.h"

/// Polls a condition that another thread will bring about, and fails the test if that takes 20 s.
#define EVENTUALLY(condition)                                                   \
    for (double limit = ear_seconds_now() + 20; !(condition); ear_sleep(0.001)) \
    assert_true(ear_seconds_now() < limit)
