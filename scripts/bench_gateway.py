#!/usr/bin/env python3
"""Times `web_fetch` beside the reference MCP fetch server, on saved pages served from loopback.

Both servers are called over standard input and output, one call at a time, with their default arguments. A call is
timed from writing the request to reading the reply.
"""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

# Longer than the gateway's pause at a site, which is politeness and not latency.
PAUSE = 0.4
ROBOTS = b"User-agent: *\nAllow: /\n"


class Site(ThreadingHTTPServer):
    def __init__(self, pages: list[bytes]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages = pages
        self.requests = 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def url(self, folder: str, number: int) -> str:
        return f"http://127.0.0.1:{self.server_port}/{folder}/{number}"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Site

    def do_GET(self) -> None:
        self.server.requests += 1
        is_robots = self.path == "/robots.txt"
        body = ROBOTS if is_robots else self.server.pages[int(self.path.rsplit("/", 1)[1])]
        self.send_response(200)
        self.send_header("Content-Type", "text/plain" if is_robots else "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@dataclass
class Contender:
    name: str
    tool: str
    command: list[str]
    environment: dict[str, str]


class Client:
    def __init__(self, contender: Contender, folder: str) -> None:
        self.tool = contender.tool
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            contender.command, cwd=folder, env=contender.environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        client = {"name": "benchmark", "version": "1"}
        self.ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        assert self.process.stdout
        self.send({"id": time.monotonic_ns() % 2**31, "method": method, "params": params})
        return json.loads(self.process.stdout.readline())["result"]

    def milliseconds(self, url: str) -> float:
        start = time.perf_counter()
        result = self.ask("tools/call", {"name": self.tool, "arguments": {"url": url}})
        elapsed = time.perf_counter() - start
        if result.get("isError"):
            raise SystemExit(f"{url}: {result['content'][0]['text']}")
        return elapsed * 1000

    def finish(self) -> float:
        """Ends the server, and returns the seconds of CPU that it and its children used."""
        assert self.process.stdin
        self.process.stdin.close()
        usage = os.wait4(self.process.pid, 0)[2]
        return usage.ru_utime + usage.ru_stime


def measure(contender: Contender, site: Site) -> str:
    first: list[float] = []
    again: list[float] = []
    repeated_requests = 0
    with tempfile.TemporaryDirectory() as folder:
        settings = f'[network]\nallow = ["127.0.0.1/32"]\nports = [{site.server_port}]\n[browser]\nenabled = false\n'
        Path(folder, "wellread.toml").write_text(settings)
        client = Client(contender, folder)
        client.milliseconds(site.url("warm-up", 0))
        for number in range(len(site.pages)):
            time.sleep(PAUSE)
            first.append(client.milliseconds(site.url("page", number)))
            before = site.requests
            again.append(client.milliseconds(site.url("page", number)))
            repeated_requests += site.requests - before
        cpu = client.finish()
    cells = [f"{statistics.median(times):.1f} ms | {statistics.quantiles(times, n=10)[-1]:.1f} ms" for times in (first, again)]
    return f"| {contender.name} | {' | '.join(cells)} | {repeated_requests} | {cpu:.2f} s |"


def contenders(binary: Path, reference: Path | None) -> list[Contender]:
    path = {"PATH": os.environ["PATH"]}
    found = [Contender("wellread", "web_fetch", [str(binary.resolve()), "mcp"], path)]
    if reference:
        command = [str(reference.absolute()), "--allow-private-ips"]
        # The reference extracts with Readability.js if it finds Node, and in Python otherwise.
        found.append(Contender("mcp-server-fetch without Node", "fetch", command, {"PATH": ""}))
        if shutil.which("node"):
            found.append(Contender("mcp-server-fetch with Node", "fetch", command, path))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of wellread")
    parser.add_argument("pages", type=Path, help="a folder with saved pages in UTF-8, as .html or .html.gz")
    parser.add_argument("--reference", type=Path, help="the mcp-server-fetch program")
    arguments = parser.parse_args()
    files = sorted([*arguments.pages.rglob("*.html"), *arguments.pages.rglob("*.html.gz")])
    pages = [gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes() for file in files]
    if len(pages) < 2:
        parser.error(f"{arguments.pages} has fewer than two pages")

    site = Site(pages)
    print(f"{len(pages)} pages, with a median size of {statistics.median(map(len, pages)) / 1000:.0f} kB\n")
    print("| Server | First read, median | p90 | Second read, median | p90 | Requests for second reads | CPU in all |")
    print("|---|---|---|---|---|---|---|")
    for contender in contenders(arguments.binary, arguments.reference):
        print(measure(contender, site), flush=True)


if __name__ == "__main__":
    main()
