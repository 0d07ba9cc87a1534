// SPDX-License-Identifier: BSD-3-Clause
// Which failed polls share a record, with made-up times.
#include "support/check.h"

#include "probe/threads.h"

static struct thread *fresh_thread(void)
{
    static struct thread thread;
    thread.next = thread.records;
    thread.last_poll = NULL;
    threads_configure(2, false); // ticks per ns
    return &thread;
}

static void poll_at(struct thread *thread, uint64_t from_ns, uint64_t until_ns, bool succeeded)
{
    thread_called(thread, 0, 2 * from_ns, 2 * until_ns);
    assert_int_equal(thread_polled(thread, succeeded), succeeded);
}

TEST(failed_polls_under_250_ns_apart_share_a_record)
{
    struct thread *thread = fresh_thread();
    poll_at(thread, 0, 10, false);
    poll_at(thread, 259, 300, false);
    poll_at(thread, 301, 310, false);
    poll_at(thread, 560, 570, false);
    assert_int_equal(thread->next - thread->records, 2);
    assert_int_equal(thread->records[0].polls, 3);
    assert_int_equal(thread->records[0].time.until, 2 * 310);
    assert_int_equal(thread->records[1].polls, 1);
}

TEST(a_success_ends_the_run)
{
    struct thread *thread = fresh_thread();
    poll_at(thread, 0, 10, false);
    poll_at(thread, 11, 20, true);
    poll_at(thread, 21, 30, false);
    assert_int_equal(thread->next - thread->records, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failed_polls_under_250_ns_apart_share_a_record),
        cmocka_unit_test(a_success_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
