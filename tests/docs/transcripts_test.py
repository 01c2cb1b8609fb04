"""Runs the transcripts of the manual, so that it stays true. tests/run runs this.

A `clojure` block that starts with `;; NAME.clj` is a file, as is a `diff` block that starts with
`NAME.patch`. A `console` block is one `$ framelet` command with all that it prints; what follows
each `dr =>` is typed at the prompt.
"""

import re
import shlex

from harness.support import PROJECT, run

DOCS = PROJECT / "docs"


def test_transcripts_are_what_framelet_prints(binary, folder):
    checked = 0
    (folder / "docs").symlink_to(DOCS)
    for page in sorted(DOCS.glob("*.md")):
        text = page.read_text(encoding="utf-8")
        for source, name in re.findall(r"^```clojure\n(;; (\S+\.clj)\n.*?)^```", text, re.M | re.S):
            (folder / name).write_text(source, encoding="utf-8")
        for name, patch in re.findall(r"^```diff\n(\S+\.patch)\n(.*?)^```", text, re.M | re.S):
            (folder / name).write_text(patch, encoding="utf-8")
        for arguments, expected in re.findall(r"^```console\n\$ framelet (.*?)\n(.*?)^```", text, re.M | re.S):
            typed = "".join(re.findall(r"^dr\d* => (.*\n)", expected, re.M))
            actual = run([binary, "--commands", "-", *shlex.split(arguments)], folder, typed).stdout
            assert actual == expected, f"{page.name}: framelet {arguments} printed:\n{actual}"
            checked += 1
    assert checked > 0
