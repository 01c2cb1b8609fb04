"""A pseudo-terminal, driven key by key as a user would."""

import contextlib
import os
import re
import select
import signal
import subprocess
import termios
import time

PATIENCE = 20
CTRL_C, CTRL_D, UP, TAB = "\x03", "\x04", "\x1b[A", "\t"
ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")


class Terminal:
    """A shell command on a terminal of its own, with $FRAMELET naming the program."""

    def __init__(self, binary, folder, command='exec "$FRAMELET"', **variables):
        self.keys, self.device = os.openpty()
        termios.tcsetwinsize(self.device, (40, 200))
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "xterm", "LANG": "C.UTF-8",
               "INPUTRC": os.devnull, "FRAMELET": str(binary), **variables}
        self.child = subprocess.Popen(
            ["setsid", "--ctty", "env", "--default-signal=INT", "bash", "-c", command], cwd=folder, env=env,
            stdin=self.device, stdout=self.device, stderr=self.device)
        self.received = b""
        self.seen = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.child.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()
        os.close(self.keys)
        os.close(self.device)

    def raw(self):
        return self.received.decode(errors="ignore")

    def send(self, keys):
        os.write(self.keys, keys.encode())

    def expect(self, *texts):
        """Waits for each text in turn, after whatever was expected before."""
        for text in texts:
            deadline = time.monotonic() + PATIENCE
            while (found := ESCAPES.sub("", self.raw()).find(text, self.seen)) < 0:
                ready = select.select([self.keys], [], [], max(0, deadline - time.monotonic()))[0]
                assert ready, f"never saw {text!r} in:\n{ESCAPES.sub('', self.raw())[-2000:]}"
                self.received += os.read(self.keys, 1 << 16)
            self.seen = found + len(text)

    def enter(self, line, *replies):
        self.send(line + "\r")
        self.expect(*replies)

    def expect_exit(self, status):
        assert self.child.wait(PATIENCE) == status, f"exit status {self.child.returncode}"
        assert termios.tcgetattr(self.device)[3] & termios.ECHO, "the terminal was left without echo"
