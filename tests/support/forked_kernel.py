"""Jupyter kernels that are forks of a process with the libraries loaded, which saves seconds.

Jupyter starts this file as its kernel. It asks the server for a fork, and lives as long as that.
It needs only Python's own modules, so any environment can run it.
"""

import json
import os
import signal
import socket
import socketserver
import sys
import threading
from contextlib import suppress
from importlib import import_module

# Not ipywidgets, which looks for its kernel as it is imported, and nothing of ours.
LIBRARIES = ["ipykernel.kernelapp", "pandas", "matplotlib.pyplot", "sklearn.metrics"]
LIBRARIES += ["sklearn.model_selection", "sklearn.linear_model", "ipykernel.debugger"]


class Server(socketserver.ForkingMixIn, socketserver.TCPServer):
    address_family = getattr(socket, "AF_UNIX", None)


class Kernel(socketserver.StreamRequestHandler):
    def handle(self):
        arguments, folder, environment = json.loads(self.rfile.readline())
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        os.environ.pop("JPY_PARENT_PID", None)
        threading.Thread(target=self.end_with_the_stand_in, daemon=True).start()
        from ipykernel.kernelapp import IPKernelApp

        with suppress(SystemExit):
            IPKernelApp.launch_instance(arguments, parent_handle=0)
        os._exit(0)

    def end_with_the_stand_in(self):
        self.connection.recv(1)
        os._exit(0)


def serve(address):
    # As in any kernel, the notebook's folder is importable, and this file's is not.
    del sys.path[0]
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    with Server(address, Kernel) as server, suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for name in LIBRARIES:
            import_module(name)
        # pandas chooses this as it is imported: 20 in a kernel, and else the terminal's width.
        import_module("pandas").set_option("display.max_columns", 20)
        print("ready", flush=True)
        os.dup2(2, 1)
        server.serve_forever()


def stand_in(address, *arguments):
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        server.sendall(json.dumps([arguments, os.getcwd(), dict(os.environ)]).encode() + b"\n")  # noqa: PTH109
        server.recv(1)


if __name__ == "__main__":
    (stand_in if sys.argv[2:] else serve)(*sys.argv[1:])
