"""orphans.py SIGNAL COMMAND...: fails if a process in the file `pids` outlives the command.

Unless SIGNAL is 0, the command's process group gets it once that file has a line.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

pids = Path("pids")


def wait_until(condition):
    end = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)


pids.write_text("")
command = subprocess.Popen(
    sys.argv[2:], start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
)
if sys.argv[1] != "0":
    wait_until(pids.read_text)
    os.killpg(command.pid, signal.Signals[sys.argv[1]])
print("exit", command.wait())
assert pids.read_text(), "nothing was started"
wait_until(lambda: not any(Path("/proc", pid).exists() for pid in pids.read_text().split()))
