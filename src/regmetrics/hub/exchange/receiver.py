"""The Hub's end of handing in. Linux says who is sending, and the Hub's clock says when."""

import pwd
import shutil
import socket
import socketserver
import struct
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from regmetrics.errors import UserError
from regmetrics.hub.exchange import parcel
from regmetrics.hub.exchange.store import TIMESTAMP_FILE, Box, Store, now
from regmetrics.kit.language import _

HAND_INS_KEPT = 10
SILENCE_SECONDS = 30


@contextmanager
def receiving(address: Path, store: Store, homes: Path) -> Iterator[None]:
    """Take hand-ins from the accounts that live in `homes` and have a box in the store."""
    address.unlink(missing_ok=True)
    with _Receiver(address, store, homes) as receiver:
        address.chmod(0o666)
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            receiver.shutdown()
            address.unlink()


def take_hand_in(stream: IO[bytes], store: Store, box: Box) -> None:
    with tempfile.TemporaryDirectory(dir=store.root) as scratch:
        draft = Path(scratch, "hand-in")
        draft.mkdir()
        assignment = parcel.receive(stream, draft)
        if assignment not in [released.name for released in store.outbound.iterdir()]:
            raise UserError(_("Nothing was handed in, because this assignment is not open."))
        # The time of the last byte: starting early and finishing late gains nothing.
        timestamp = now()
        (draft / TIMESTAMP_FILE).write_text(timestamp, encoding="utf-8")
        destination = box.root / "hand-ins" / assignment / timestamp
        destination.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(destination)
    for oldest in box.hand_ins(assignment)[:-HAND_INS_KEPT]:
        shutil.rmtree(oldest)


class _Receiver(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, address: Path, store: Store, homes: Path) -> None:
        super().__init__(str(address), socketserver.BaseRequestHandler)
        self.store, self.homes = store, homes
        self.sending: set[int] = set()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        """One connection an account, so that nobody can use up the Hub's threads."""
        uid = _sender(request)
        if uid in self.sending:
            return False
        self.sending.add(uid)
        return True

    def finish_request(self, request: Any, client_address: Any) -> None:
        uid = _sender(request)
        try:
            request.settimeout(SILENCE_SECONDS)
            with request.makefile("rb") as stream:
                refusal = self._take(stream, uid)
        finally:
            self.sending.discard(uid)
        with suppress(OSError):
            request.sendall(f"{refusal}\n".encode())

    def _take(self, stream: IO[bytes], uid: int) -> str:
        try:
            account = pwd.getpwuid(uid)
            box = self.store.box(account.pw_name)
            if Path(account.pw_dir).parent != self.homes or not box.root.is_dir():
                raise ValueError("not a student of this class")
            take_hand_in(stream, self.store, box)
        except UserError as error:
            return str(error)
        except (ValueError, TypeError, KeyError, RecursionError, OSError):
            return parcel.not_received()
        return ""


def _sender(connection: socket.socket) -> int:
    layout = struct.Struct("iII")
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, layout.size)
    _pid, uid, _gid = layout.unpack(credentials)
    return int(uid)
