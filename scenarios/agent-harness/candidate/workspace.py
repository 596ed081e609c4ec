"""The code under review: a folder, or a copy of a project on the source host."""

import asyncio
import json
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from signal import SIGKILL
from subprocess import PIPE, STDOUT
from tempfile import TemporaryDirectory
from urllib.request import urlopen

LINES_PER_PAGE = 8


class Unreachable(Exception):
    """The target cannot be opened."""


@dataclass(frozen=True)
class Workspace:
    name: str
    root: Path
    scope: list[str] | None

    def files(self) -> list[str]:
        every = (str(path.relative_to(self.root)) for path in self.root.rglob("*") if path.is_file())
        return sorted(name for name in every if self.scope is None or name in self.scope)

    def page(self, name: str, first: int) -> list[str]:
        with (self.root / name).open(encoding="utf-8", errors="replace") as lines:
            return [line.rstrip() for line in islice(lines, first - 1, first - 1 + LINES_PER_PAGE)]

    async def check(self) -> tuple[str, int]:
        process = await asyncio.create_subprocess_exec(
            "sh", "check.sh", cwd=self.root, stdout=PIPE, stderr=STDOUT, process_group=0
        )
        assert process.stdout
        printed = []
        try:
            async for line in process.stdout:
                printed.append(line.decode())
                print(f"   | {printed[-1].rstrip()}", flush=True)
        except asyncio.CancelledError:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, SIGKILL)
            await process.communicate()
            raise
        return "".join(printed), await process.wait()


def files_in_patch(patch: Path) -> list[str]:
    return re.findall(r"^\+\+\+ b/(.*\S)", patch.read_text(encoding="utf-8"), re.MULTILINE)


@asynccontextmanager
async def open_workspace(target: str, scope: list[str] | None) -> AsyncIterator[Workspace]:
    match target.split(":", 1):
        case ["remote", project]:
            with TemporaryDirectory() as copy:
                await asyncio.to_thread(_download, project, Path(copy))
                yield Workspace(target, Path(copy), scope)
        case _ if Path(target).is_dir():
            yield Workspace(target, Path(target), scope)
        case _:
            raise Unreachable


def _download(project: str, into: Path) -> None:
    try:
        with urlopen(f"{os.environ['REVIEW_SOURCE_HOST']}/projects/{project}", timeout=60) as response:
            listing = json.loads(response.read())
    except (KeyError, OSError) as error:
        raise Unreachable from error
    for name, content in listing["files"].items():
        (into / Path(name).name).write_text(content, encoding="utf-8")
