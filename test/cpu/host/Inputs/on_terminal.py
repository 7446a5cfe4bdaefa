"""Runs a command on a terminal, and prints what it sent there with the escapes spelt out."""

import contextlib
import os
import pty
import sys

child, terminal = pty.fork()
if not child:
    os.execvpe(sys.argv[1], sys.argv[1:], dict(os.environ, TERM="xterm"))
sent = b""
with contextlib.suppress(OSError):
    while chunk := os.read(terminal, 4096):
        sent += chunk
text = sent.decode().replace("\0337\033[?7l", "<draw>").replace("\033[K\033[?7h\0338", "\n")
print(text.replace("\033[K", "<erase>\n").replace("\r", ""), end="")
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
