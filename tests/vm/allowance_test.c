/* The memory that cgroups allow, read from mock files. */
#include "vm/memory/allowance.h"

#include "tests/harness/unit.h"
#include "vm/text/text.h"

static void mock(const char *path, const char *text)
{
    evaluated(string_to_c(
        string_format("(spit (doto \"%s\" clojure.java.io/make-parents) \"%s\")", path, text)));
}

UNIT_TEST(the_tightest_group_around_the_process_counts)
{
    mock("nested/proc/self/cgroup", "0::/a/b/c\n");
    mock("nested/sys/fs/cgroup/a/memory.max", "3000000\n");
    mock("nested/sys/fs/cgroup/a/b/memory.max", "2000000\n");
    mock("nested/sys/fs/cgroup/a/b/c/memory.max", "max\n");
    mock("nested/sys/fs/cgroup/other/memory.max", "1000000\n");
    CHECK(memory_allowance("nested") == 2000000);
}

UNIT_TEST(a_container_has_its_group_at_the_root)
{
    mock("container/proc/self/cgroup", "5:cpu:/x\n4:memory:/docker/abc\n");
    mock("container/sys/fs/cgroup/memory/memory.limit_in_bytes", "4000000\n");
    CHECK(memory_allowance("container") == 4000000);
}
