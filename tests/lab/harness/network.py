"""A network namespace that has only loopback, where the system allows one.

Run as a script, this file is the process that holds the namespace open. It hands a listening socket
back, so the fake can stay in the test's own process.
"""

import contextlib
import shutil
import socket
import struct
import subprocess
import sys
from dataclasses import dataclass

_ADDRESS = ("127.0.0.1", 0)
_BACKLOG = 512


@dataclass(frozen=True)
class Network:
    listener: socket.socket
    # What to put before a command so that it runs in the namespace. Empty if there is none.
    enter: tuple[str, ...]


@contextlib.contextmanager
def loopback_network():
    with contextlib.ExitStack() as stack:
        network = _namespace(stack) or Network(socket.create_server(_ADDRESS, backlog=_BACKLOG), ())
        with network.listener:
            yield network


def _namespace(stack):
    unshare, nsenter = shutil.which("unshare"), shutil.which("nsenter")
    if not (unshare and nsenter):
        return None
    ours, theirs = socket.socketpair()
    with theirs:
        command = [unshare, "--map-root-user", "--net", sys.executable, "-I", __file__]
        holder = subprocess.Popen(command, stdin=theirs, stderr=subprocess.DEVNULL)
    stack.callback(holder.wait)
    stack.enter_context(ours)
    _, descriptors, _, _ = socket.recv_fds(ours, 1, 1)
    if not descriptors:
        return None
    enter = (nsenter, f"--target={holder.pid}", "--user", "--net", "--preserve-credentials")
    return Network(socket.socket(fileno=descriptors[0]), enter)


def _hold():
    import fcntl

    set_interface_flags, up = 0x8914, 0x1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_interface_flags, struct.pack("16sH22x", b"lo", up))
    channel = socket.socket(fileno=sys.stdin.fileno())
    with socket.create_server(_ADDRESS, backlog=_BACKLOG) as listener:
        socket.send_fds(channel, [b"."], [listener.fileno()])
    channel.recv(1)


if __name__ == "__main__":
    _hold()
