"""A PostgreSQL server, wellread processes on it, and the means to harm both."""

import glob
import os
import select
import shutil
import socket
import subprocess
import threading
from pathlib import Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Postgres:
    def __init__(self, folder: Path) -> None:
        self.data, self.port = folder / "postgres", free_port()
        self.data.mkdir()
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            folder.chmod(0o755)
            shutil.chown(self.data, self.user)
        self.control("init", "-o", "-U postgres -A trust -E UTF8 --no-sync")
        with open(self.data / "postgresql.conf", "a") as settings:
            settings.write(f"port = {self.port}\nunix_socket_directories = ''\n")
        self.control("start")

    def control(self, *args: str) -> None:
        pg_ctl = shutil.which("pg_ctl") or max(glob.glob("/usr/lib/postgresql/*/bin/pg_ctl"))
        command = [pg_ctl, "-s", "-D", str(self.data), "-l", str(self.data / "log"), *args]
        subprocess.run(command, user=self.user, cwd=self.data, check=True, stdout=subprocess.DEVNULL)


class Cable:
    """A way to the database that can fall silent, as a cut network does: nothing is refused and nothing arrives."""

    def __init__(self, target: int) -> None:
        self.listener, self.target = socket.create_server(("127.0.0.1", 0)), target
        self.port = int(self.listener.getsockname()[1])
        self.whole = threading.Event()
        self.whole.set()
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            threading.Thread(target=self.carry, args=(self.listener.accept()[0],), daemon=True).start()

    def carry(self, near: socket.socket) -> None:
        try:
            with near, socket.create_connection(("127.0.0.1", self.target)) as far:
                for end in (near, far):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while True:
                    ready = select.select([near, far], [], [])[0][0]
                    self.whole.wait()
                    if not (data := ready.recv(65536)):
                        return
                    (far if ready is near else near).sendall(data)
        except OSError:
            pass


class Member:
    """One `serve` or `worker` process."""

    def __init__(self, binary: Path, folder: Path, name: str, database_port: int, serves: bool) -> None:
        self.folder, self.name, self.port = folder, name, free_port() if serves else 0
        self.command = [str(binary), *(["serve", "--listen", f"127.0.0.1:{self.port}"] if serves else ["worker"])]
        self.env = {"PATH": os.environ["PATH"], "WELLREAD_DATABASE": f"postgres://postgres@127.0.0.1:{database_port}/postgres"}
        self.start()

    def start(self) -> None:
        with open(self.folder / f"{self.name}.log", "a") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.env, stdout=log, stderr=log)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def skew(self, seconds: int) -> None:
        """Takes effect at the next start."""
        library = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")[0]
        self.env |= {"LD_PRELOAD": library, "FAKETIME": f"{seconds:+}", "FAKETIME_DONT_FAKE_MONOTONIC": "1", "NO_FAKE_STAT": "1"}

    def resident_mib(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
