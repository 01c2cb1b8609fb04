"""Recording files whose checksum is right and whose content is not. tests/run runs this."""

import os
import random
import runpy
from pathlib import Path

from harness.support import run

HERE = Path(__file__).resolve().parent
CONTAINER = runpy.run_path(str(HERE.parent / "contexts" / "contexts_test.py"))

WALK_EACH = """
(require '[framelet.record :as r] '[framelet.record.query :as query]
         '[framelet.record.origin :as origin])
(doseq [file (sort (.list (java.io.File. ".")))]
  (when-let [recording (try (r/load file) (catch java.io.IOException _ (println file "refused")))]
    (doseq [{:keys [id]} (query/threads recording)
            step (query/steps recording {:thread id :index 0})]
      (query/as-of recording step #(framelet.rt/inert-str (query/context recording step) 10 5))
      (query/call-of recording step)
      (when (= :value (:kind step))
        (try (origin/of-step recording step []) (catch Exception _ nil))))
    (println file "opened")))
"""


def test_altered_content_never_crashes_the_reader(binary, folder):
    """Changes small numbers. RECORDING_MUTANTS=N makes a longer search of it."""
    content = CONTAINER["expand"]((HERE / "version-3.rec").read_bytes())
    small = [offset for offset, byte in enumerate(content) if byte < 16]
    chance = random.Random(1)
    count = int(os.environ.get("RECORDING_MUTANTS", 100))
    for index in range(count):
        mutant = bytearray(content)
        mutant[chance.choice(small)] = chance.randrange(16)
        (folder / f"{index:05}.rec").write_bytes(CONTAINER["pack"](bytes(mutant), name=b"recording", version=3))
    result = run([binary, "-e", WALK_EACH], folder)
    assert result.returncode == 0, result.stdout[-3000:]
    assert 0 < result.stdout.count(" opened\n") < count
