"""Work kept on disk so that a killed run resumes. A file is either whole or absent."""

import hashlib
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from training.progress import Progress

T = TypeVar("T")


def digest(*inputs: object) -> str:
    """A name for work done on these inputs."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A scratch name to write to, which becomes `path` once the block has finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{path.name}.{os.getpid()}.part")
    yield scratch
    scratch.replace(path)


def gather(title: str, jobs: Mapping[Path, Callable[[], Iterable[T]]]) -> list[T]:
    """The results of all jobs, in order. A job runs only if its file is missing."""
    missing = [path for path in jobs if not path.exists()]
    progress = Progress(title, len(jobs), done=len(jobs) - len(missing))
    for path in missing:
        with whole(path) as scratch:
            scratch.write_bytes(pickle.dumps(list(jobs[path]())))
        progress.advance()
    return [result for path in jobs for result in pickle.loads(path.read_bytes())]
