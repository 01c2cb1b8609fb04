"""Native code against the interpreter, and on hosts that limit executable memory.

TIERS_SEED and TIERS_COUNT choose other random programs, or more of them.
"""

import ctypes
import mmap
import os
import platform
import re
import struct
import subprocess
from pathlib import Path

PROGRAMS = Path(__file__).with_name("random_programs.clj")
HAS_NATIVE_CODE = platform.machine() == "x86_64"
HOT_LOOP = "(defn f [x] (inc x)) (prn (loop [i 0] (if (< i 100000) (recur (f i)) i)))"
MAPS = '(print (slurp "/proc/self/maps"))'


def output_of(command, threshold="", **options):
    env = {**os.environ, "FRAMELET_JIT_THRESHOLD": threshold}
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True, timeout=300, **options).stdout


def lines_of(text):
    """The programs print control characters at which splitlines would split too."""
    return text.split("\n")[:-1]


def test_random_programs_do_the_same_in_both_tiers(binary, folder):
    arguments = [PROGRAMS, os.environ.get("TIERS_SEED", "1"), os.environ.get("TIERS_COUNT", "250")]
    for options, threshold in [([], "0"), ([], "3"), (["--instrument", "random-programs"], "0")]:
        expected = lines_of(output_of([binary, "--no-jit", *options, *arguments]))
        actual = lines_of(output_of([binary, *options, *arguments], threshold))
        assert len(expected) == 25 * int(arguments[-1])
        for number, (wanted, line) in enumerate(zip(expected, actual, strict=True)):
            assert line == wanted, f"{expected[number - number % 25]}\ninterpreted: {wanted}\nnative:      {line}"


def protections(maps):
    return re.findall(r"^[0-9a-f]+-[0-9a-f]+ (....) ", maps, re.MULTILINE)


def test_no_memory_is_both_writable_and_executable(binary, folder):
    found = protections(output_of([binary, "-e", HOT_LOOP + MAPS]))
    assert ("r-xs" in found) == HAS_NATIVE_CODE
    assert not any("wx" in each for each in found)
    assert "r-xs" not in protections(output_of([binary, "--no-jit", "-e", HOT_LOOP + MAPS]))


def refuse_anonymous_executable_memory():
    """Installs a seccomp filter in this process, as a hardened service manager would."""
    load, jump_if_equal, jump_if_set, give = 0x20, 0x15, 0x45, 0x06
    number_at, protection_at, flags_at, mmap_call = 0, 32, 40, 9
    not_permitted, allow = 0x50001, 0x7FFF0000
    set_no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    steps = [(load, 0, 0, number_at), (jump_if_equal, 0, 5, mmap_call),
             (load, 0, 0, protection_at), (jump_if_set, 0, 3, mmap.PROT_EXEC),
             (load, 0, 0, flags_at), (jump_if_set, 0, 1, mmap.MAP_ANONYMOUS),
             (give, 0, 0, not_permitted), (give, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl = ctypes.CDLL(None).prctl
    assert prctl(set_no_new_privileges, 1, 0, 0, 0) == 0
    assert prctl(set_seccomp, by_filter, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0) == 0


def test_a_host_that_refuses_executable_memory_interprets(binary, folder):
    refuse = refuse_anonymous_executable_memory if HAS_NATIVE_CODE else None
    output = output_of([binary, "-e", HOT_LOOP + MAPS], preexec_fn=refuse)
    assert "100000" in output.splitlines() and "r-xs" not in protections(output)
