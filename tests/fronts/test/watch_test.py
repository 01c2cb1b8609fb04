"""`framelet test --watch` must always report what a fresh run does."""

import os
import random
import re
import subprocess
from contextlib import contextmanager

from harness.support import await_condition, run

EDITS = 30
SEED = int(os.environ.get("SEED", "1"))

# Each {{n}} is a slot that an edit can change. With 0 in every slot, all tests pass.
TEMPLATES = {
    "deps.edn": '{:paths ["src" "resources"]}',
    "resources/rate.txt": "{{resource}}",
    "resources/early.txt": "{{early}}",
    "src/base.clj": """(ns base (:require [clojure.java.io :as io]))
(defn leaf [] {{leaf}})
(defn seed [] {{seed}})
(def constant (+ (seed) {{constant}}))
(defn at-expansion [] {{helper}})
(defmacro expanded [] (+ (at-expansion) {{macro}}))
(defn costly [] {{cached}})
(def remembered (memoize (fn [] (costly))))
(def cell (atom nil))
(defn fill-cell [] (swap! cell #(or % {{filled}})))
(defn rate [] (parse-long (slurp (io/resource "rate.txt"))))
(def early (parse-long (slurp (io/resource "early.txt"))))
(defprotocol Sized (size [x]))
(defrecord Box [] Sized (size [_] {{record}}))
(extend-protocol Sized String (size [_] {{extension}}))
(defmulti area :kind)
(defmethod area :default [_] 0)
{{definition}}""",
    "src/shapes.clj": """(ns shapes (:require base))
(defmethod base/area :disc [_] {{method}})
(def disc-area (base/area {:kind :disc}))""",
    "src/app.clj": """(ns app (:require [base :refer [constant] :as b]))
(defn by-macro [] (b/expanded))
(defn by-constant [] constant)
(def table {:f b/leaf})
(defn by-table [] ((:f table)))""",
    "test/a_test.clj": """(ns a-test (:require [clojure.test :refer :all] app base))
(def ^:dynamic *given* nil)
(use-fixtures :each (fn [f] (binding [*given* {{fixture}}] (f))))
(deftest fixture (is (zero? *given*)))
(deftest macro (is (zero? (app/by-macro))))
(deftest constant (is (zero? (app/by-constant))))
(deftest table (is (zero? (app/by-table))))
(deftest first-reader (is (zero? (base/remembered))))
(deftest second-reader (is (zero? (base/remembered))))
(deftest own (is (zero? {{own}})))
{{test}}""",
    "test/b_test.clj": """(ns b-test (:require [clojure.test :refer :all] base))
(deftest resource (is (zero? (base/rate))))
(deftest early (is (zero? base/early)))
(deftest record (is (zero? (base/size (base/->Box)))))
(deftest extension (is (zero? (base/size ""))))
(deftest method (is (zero? (base/area {:kind :disc}))))
(deftest fills (is (zero? (base/fill-cell))))
(deftest reads-cell (is (zero? @base/cell)))""",
    "test/c_test.clj": """(ns c-test (:require [clojure.test :refer :all] shapes base))
(deftest loaded-method (is (zero? shapes/disc-area)))
(deftest optional (is (zero? (base/optional))))""",
}
CHOICES = {"definition": ["(defn optional [] 0)", "(defn renamed [] 0)", "(defn optional [x] 0)", "(defn optional ["],
           "test": ["", "(deftest added (is false))"]}


def save(path, text, style):
    """In one of the ways that editors have."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if style == "replace":
        draft = path.with_name(path.name + ".tmp")
        draft.write_text(text)
        draft.rename(path)
        return
    if style == "backup":
        path.rename(path.with_name(path.name + "~"))
    path.write_text(text)


def filled(name, slots):
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: CHOICES.get(slot[1], "012")[slots.get(slot[1], 0)], TEMPLATES[name])


def problems(output):
    """The tests that failed, or True if something did not load."""
    if "in loading" in output:
        return True
    return sorted(re.findall(r"^(?:FAIL|ERROR) in \((\S+)\)", output, re.M))


@contextmanager
def watching(binary, folder):
    """Gives a function that waits for the next run, and gives what that printed."""
    log = folder / "watch.log"
    runs_seen = 0

    def finished_runs():
        return re.findall(r".*?(?:failures, \d+ errors\.|No test is affected\.)\n", log.read_text(), re.S)

    def next_run():
        nonlocal runs_seen
        await_condition(lambda: len(finished_runs()) > runs_seen)
        runs_seen += 1
        return finished_runs()[runs_seen - 1]

    with log.open("w") as output, subprocess.Popen([binary, "test", "--watch"], cwd=folder, stdin=subprocess.DEVNULL,
                                                   stdout=output, stderr=output) as process:
        try:
            yield next_run
        finally:
            process.kill()


def test_watch_reports_what_a_fresh_run_does(binary, folder):
    chance = random.Random(SEED)
    homes = {slot: name for name, text in TEMPLATES.items() for slot in re.findall(r"\{\{(\w+)\}\}", text)}
    slots = {}
    for name in TEMPLATES:
        save(folder / name, filled(name, slots), "overwrite")
    with watching(binary, folder) as next_run:
        assert "Ran 16 tests" in next_run()
        for _ in range(EDITS):
            # Failed tests run again anyway, so most edits start from a project whose tests pass.
            broken = sorted(slot for slot, choice in slots.items() if choice)
            slot = chance.choice(broken if broken and chance.random() < 0.8 else sorted(homes))
            slots[slot] = 0 if slots.get(slot) else chance.randrange(1, len(CHOICES.get(slot, "012")))
            save(folder / homes[slot], filled(homes[slot], slots), chance.choice(["overwrite", "replace", "backup"]))
            watched, fresh = next_run(), run([binary, "test"], folder).stdout
            assert problems(watched) == problems(fresh), f"after {slot} in {slots}:\n{watched}\n{fresh}"


def test_files_that_come_and_go(binary, folder):
    failing = "(ns deep.b-test (:require [clojure.test :refer :all])) (deftest b (is false))"
    save(folder / "test/a_test.clj", "(ns a-test (:require [clojure.test :refer :all]))"
                                     '(deftest a (spit "test/out.txt" 1) (is (= "1" (slurp "test/out.txt"))))',
         "overwrite")
    with watching(binary, folder) as next_run:
        assert problems(next_run()) == []
        save(folder / "test/deep/b_test.clj", failing, "overwrite")
        assert problems(next_run()) == ["b"]
        (folder / "test/deep/b_test.clj").unlink()
        after = next_run()
        assert problems(after) == [] and "Ran 1 tests" in after, after
