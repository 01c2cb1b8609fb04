"""Context files and recordings whose content is damaged behind a good checksum. tests/run runs this.

FUZZ_FILES=N and FUZZ_SEED=N make a longer or another search of it.
"""

import os
import random

from formats.contexts import contexts_test as contexts
from harness.support import run
COUNT = int(os.environ.get("FUZZ_FILES", 150))
SEED = int(os.environ.get("FUZZ_SEED", 1))
EXTREMES = [b"\x00", b"\x01", b"\x7f", b"\xff\xff\xff\xff\x07", b"\xff\xff\xff\xff\x0f", b"\xff" * 9 + b"\x01"]

RECORDED = """
(def seen (atom []))
(defn fact [n] (if (< n 2) 1 (* n (fact (dec n)))))
(defn tally [xs] (loop [[x & more] xs, sum 0] (if x (do (swap! seen conj x) (recur more (+ sum x))) sum)))
(defn risky [x] (try (quot 1 x) (catch Exception e (let [f #(str x e)] (f)))))
[(fact 4) (tally (map fact [1 2 3])) (risky 0) @(future (fact 2))]
(shutdown-agents)
"""

# A file must be refused as damaged, or else open. What opens may hold anything, so its use may throw.
TRY_EACH = """
(doseq [file (sort (filter #(.endsWith %% ".bad") (.list (java.io.File. "."))))]
  (print file "") (flush)
  (if-let [it (try (%s file) (catch java.io.IOException _ nil))]
    (do (try (framelet.rt/call-with-step-limit 200000 (fn [] %s)) (catch Exception _ nil))
        (println "opened"))
    (println "refused")))
"""
USE_CONTEXT = "(framelet.rt/inert-str it 50 10)"
USE_RECORDING = """
(doseq [{:keys [id]} (framelet.record.query/threads it)
        step (take-nth 3 (take 200 (framelet.record.query/steps it {:thread id :index 0})))]
  (framelet.record.query/as-of it step #(framelet.rt/inert-str [step (framelet.record.query/context it step)] 9 4))
  (run! #(framelet.record.query/move it step %) [:next :prev :out :back-out])
  (dorun 3 (framelet.record.query/turns it step))
  (framelet.record.query/expressions it step)
  (framelet.record.query/find-value it step 24 :forward))
"""


def damage(content, chance):
    at, other = chance.randrange(len(content)), chance.randrange(len(content))
    length = chance.choice([1, 1, 1, 2, 8])
    patch = chance.choice([bytes([(content[at] + chance.choice([-2, -1, 1, 2])) % 256]), chance.randbytes(1), b"",
                           content[other:other + length], chance.choice(EXTREMES)])
    return content[:at] + patch + content[at + length:]


def try_damaged_copies(binary, folder, good, load, use):
    _, name, version, _ = contexts.HEADER.unpack_from(good)
    content, chance = contexts.expand(good), random.Random(SEED)
    for index in range(COUNT):
        (folder / f"{index:05}.bad").write_bytes(contexts.pack(damage(content, chance), name, version))
    result = run([binary, "--max-heap", "256m", "-e", TRY_EACH % (load, use)], folder)
    assert result.returncode == 0, result.stdout[result.stdout.rfind(".bad ") - 5:][:3000]
    assert 0 < result.stdout.count("opened\n") < COUNT


def test_damaged_contexts_are_opened_or_refused(binary, folder):
    good = (contexts.HERE / "version-1.ctx").read_bytes()
    try_damaged_copies(binary, folder, good, "clojure.debug/load-context", USE_CONTEXT)


def test_damaged_recordings_are_opened_or_refused(binary, folder):
    (folder / "a.clj").write_text(RECORDED, encoding="utf-8")
    result = run([binary, "record", "-o", "good.rec", "a.clj"], folder)
    assert result.returncode == 0, result.stdout
    try_damaged_copies(binary, folder, (folder / "good.rec").read_bytes(), "framelet.record/load", USE_RECORDING)
