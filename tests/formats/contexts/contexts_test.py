"""The promises of the context format: old files open, names stay, bad files are refused. tests/run runs this."""

import ctypes
import os
import random
import re
import struct
import subprocess
from pathlib import Path

from harness.support import PROJECT, run

HERE = Path(__file__).resolve().parent
HEADER = struct.Struct("<8s12sIQ")
MAGIC = b"\x89FRAMLET"
ZSTD = ctypes.CDLL("libzstd.so.1")
ZSTD.ZSTD_compress.restype = ZSTD.ZSTD_decompress.restype = ctypes.c_size_t

# Opens each file, and shows its locals as :locals does.
OPEN_EACH = """
(doseq [file (sort (.list (java.io.File. ".")))]
  (binding [*err* *out*] (print file "") (flush))
  (try (framelet.rt/inert-str (clojure.debug/load-context file) 20 8)
       (println "opened")
       (catch java.io.IOException e (println (pr-str (ex-message e))))))
"""


def expand(file):
    size = HEADER.unpack_from(file)[3]
    content = ctypes.create_string_buffer(size)
    frame = file[HEADER.size:]
    assert ZSTD.ZSTD_decompress(content, ctypes.c_size_t(size), frame, ctypes.c_size_t(len(frame))) == size
    return content.raw


def pack(content, name=b"context", version=1, size=None):
    frame = ctypes.create_string_buffer(len(content) + 1024)
    length = ZSTD.ZSTD_compress(frame, ctypes.c_size_t(len(frame)), content, ctypes.c_size_t(len(content)), 1)
    return HEADER.pack(MAGIC, name, version, len(content) if size is None else size) + frame.raw[:length]


def check_sample(binary, folder, path):
    typed = "[(failures checks) (count checks)]\n"
    output = run([binary, "inspect", path], folder, typed=typed).stdout
    assert re.search(r"\[\[\] \d\d\]", output), f"{path}:\n{output}"


def save_sample(binary, folder):
    result = run([binary, HERE / "sample.clj", "new.ctx"], folder)
    assert result.returncode == 0, result.stdout
    return folder / "new.ctx"


def test_the_sample_of_each_version_opens_and_works(binary, folder):
    newest = save_sample(binary, folder)
    check_sample(binary, folder, newest)
    for version in range(1, HEADER.unpack_from(newest.read_bytes())[2] + 1):
        check_sample(binary, folder, HERE / f"version-{version}.ctx")


def test_every_native_travels_or_is_known_to_stay(binary, folder):
    result = run([binary, "-e", "(framelet.rt.debug/unlisted-natives)"], folder)
    assert result.stdout == "[]\n", "Mend their rows in debug/store/natives.c: " + result.stdout


def test_every_kind_is_documented(binary, folder):
    page = (PROJECT / "docs" / "context-format.md").read_text(encoding="utf-8")
    sources = "".join(path.read_text(encoding="utf-8") for path in (PROJECT / "debug" / "store").glob("*.c"))
    kinds = re.findall(r'^(?:SHELL_)?KIND\(\w+, "(.+)"\)', sources, re.M)
    assert kinds and [kind for kind in kinds if f"`{kind}`" not in page] == []


def test_a_migration_stands_in_for_a_function_that_is_gone(binary, folder):
    content = expand((HERE / "version-1.ctx").read_bytes())
    (folder / "a.ctx").write_bytes(pack(content.replace(b"memoize/fn", b"memoize/fx")))
    check = """(let [context (clojure.debug/load-context "a.ctx")]
                 (empty? (clojure.debug/eval-with-context context '(failures checks))))"""
    row = """'{"clojure.core/memoize/fx 0+ [f results]" (fn [& args] (apply f args))}"""
    assert "did not travel" in run([binary, "-e", check], folder).stdout
    migrated = run([binary, "-e", f"(with-redefs [framelet.debug.migrations/functions {row}] {check})"], folder)
    assert migrated.stdout == "true\n", migrated.stdout


def test_a_new_file_names_no_private_function_of_the_library(binary, folder):
    run([binary, "-e", "(let [f (memoize +) xs (rest (tree-seq coll? seq [[1] 2]))]"
                       "  (clojure.debug/save-context (clojure.debug/get-context) \"a.ctx\"))"], folder)
    assert b"library-function" not in expand((folder / "a.ctx").read_bytes())
    output = run([binary, "inspect", "a.ctx"], folder, typed="[(f 1 2) xs]\n").stdout
    assert "[3 ([1] 1 2)]" in output, output


def test_a_name_that_is_gone_becomes_a_placeholder(binary, folder):
    run([binary, "-e", "(let [g (comp + +) xs (take 1 [1]) h dec n 1]"
                       "  (clojure.debug/save-context (clojure.debug/get-context) \"a.ctx\"))"], folder)
    content = expand((folder / "a.ctx").read_bytes())
    for old, new in [(b"comp:fn", b"comp:fx"), (b"take:lazy", b"take:gone"),
                     (b"s\x03dec", b"s\x03dex")]:
        assert old in content
        content = content.replace(old, new)
    (folder / "a.ctx").write_bytes(pack(content))
    output = run([binary, "inspect", "a.ctx"], folder, typed=":locals\n").stdout
    for line in ["g = #<placeholder fn clojure.core/comp:fx>",
                 "xs = #<placeholder fn clojure.core/take:gone>", "h = #<placeholder fn dex>", "n = 1"]:
        assert line in output, output


def test_bad_files_are_refused_with_name_and_cause(binary, folder):
    good = (HERE / "version-1.ctx").read_bytes()
    flipped = bytearray(good)
    flipped[-2] ^= 1
    cases = [(b"", "empty"), (b"(+ 1 2)", "not a framelet context file"), (good[:20], "truncated"),
             (good[:-1], "truncated"), (bytes(flipped), "damaged"), (good + b"x", "damaged"),
             (pack(b"n.", name=b"recording"), "another kind"), (pack(b"n.", version=99), "version 99, which is newer"),
             (pack(b"n.", size=2**40), "limit of 1024 MB"), (pack(bytes(2**24), size=100), "expands past"),
             (pack(b"n."), "not a context"), (pack(b"r\x05."), "damaged"), (pack(b"s\xff\xff\xff\x7f"), "damaged")]
    for content, cause in cases:
        (folder / "bad.ctx").write_bytes(content)
        result = run([binary, "inspect", "bad.ctx"], folder)
        assert result.returncode == 1 and "bad.ctx" in result.stdout and cause in result.stdout, (cause, result.stdout)


def instruction_starts(content):
    """The offset of each instruction of an encoded value."""
    def number(at):
        value = shift = 0
        while content[at] >= 0x80:
            value, shift, at = value | (content[at] & 0x7f) << shift, shift + 7, at + 1
        return value | content[at] << shift, at + 1

    at = 0
    while at < len(content):
        yield at
        tag, at = chr(content[at]), at + 1
        at += {"d": 8, "F": 4}.get(tag, 0)
        for _ in range(2 if tag in "mu" else tag in "lISBcsbrk"):
            count, at = number(at)
        for _ in range(count if tag == "s" else 0):
            at = number(at)[1]
        at += count if tag in "bk" else 0


def test_altered_content_never_crashes_the_loader(binary, folder):
    """Swaps parts for others of the file. CONTEXT_MUTANTS=N makes a longer search of it."""
    content = expand((HERE / "version-1.ctx").read_bytes())
    starts = list(instruction_starts(content))
    spans = [(start, end) for start, end in zip(starts, starts[1:]) if chr(content[start]) in "nftlrm"]
    chance = random.Random(1)
    count = int(os.environ.get("CONTEXT_MUTANTS", 100))
    for index in range(count):
        start, end = chance.choice(spans)
        makes = content[start] == ord("m")
        alike = [span for span in chance.sample(spans, 200) if (content[span[0]] == ord("m")) == makes]
        other = chance.choice([span for span in alike if span[0] < start] or alike)
        (folder / f"{index:05}.ctx").write_bytes(pack(content[:start] + content[slice(*other)] + content[end:]))
    result = run([binary, "-e", OPEN_EACH], folder)
    assert result.returncode == 0, result.stdout[-3000:]
    assert 0 < result.stdout.count(" opened\n") < count


def test_a_failed_save_leaves_the_old_file(binary, folder):
    old = (HERE / "version-1.ctx").read_bytes()
    (folder / "a.ctx").write_bytes(old)
    save = "(clojure.debug/save-context {:lexical-frames [{'v (vec (repeatedly 50000 rand))}]} \"a.ctx\")"
    result = subprocess.run(["bash", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$0" -e "$1"', binary, save], cwd=folder,
                            capture_output=True, encoding="utf-8", timeout=60, check=False)
    assert "Cannot save a.ctx: File too large" in result.stderr, result.stderr
    assert [(path.name, path.read_bytes()) for path in folder.iterdir()] == [("a.ctx", old)]
