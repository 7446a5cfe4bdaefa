"""Signals the process group of `warptally run`, and prints how often the program got that."""

import os
import signal
import subprocess
import sys

PROGRAM = """
import signal
counted, last = signal.SIGRTMIN, signal.SIGRTMIN + 1
signal.pthread_sigmask(signal.SIG_BLOCK, [counted, last])
print("ready", flush=True)
count = 0
while signal.sigtimedwait([counted, last], 60).si_signo == counted:
    count += 1
print(count)
"""

words = ["warptally", "run", "--quiet", "--", sys.executable, "-c", PROGRAM]
run = subprocess.Popen(words, stdout=subprocess.PIPE, text=True, start_new_session=True)
run.stdout.readline()
os.killpg(run.pid, signal.SIGRTMIN)
os.kill(run.pid, signal.SIGRTMIN + 1)
print(run.communicate()[0], end="")
