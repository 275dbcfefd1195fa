"""Create or update a Hugging Face Space from this checkout.

    python spaces/publish.py YOU/glassboard [--hardware zero-a10g] [--private] [--dry-run]

It uploads the files that git tracks and the app needs, as they are on disk, and no history. Sign
in first with `hf auth login`.
"""

import argparse
import subprocess
from fnmatch import fnmatch
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, SpaceHardware
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ["glassboard/*", "models/*", "assets/*", "docs/*"]
"""Mirrored: a file that has left the checkout is removed from the Space."""
FILES = ["app.py", "README.md", "LICENSE", "requirements.txt", "packages.txt"]


def tracked_files() -> list[str]:
    """Only what git tracks, so that a stray key or checkpoint is never published."""
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
    return [
        name
        for name in listed
        if any(fnmatch(name, pattern) for pattern in FOLDERS + FILES) and (ROOT / name).is_file()
    ]


def publish(space: str, files: list[str], hardware: str | None, private: bool) -> str:
    hub = HfApi()
    if not hub.repo_exists(space, repo_type="space"):
        hub.create_repo(
            space,
            repo_type="space",
            space_sdk="gradio",
            space_hardware=SpaceHardware(hardware or SpaceHardware.ZERO_A10G),
            private=private,
        )
    else:
        if private:
            hub.update_repo_settings(space, repo_type="space", private=True)
        if hardware:
            hub.request_space_hardware(space, SpaceHardware(hardware))
    hub.upload_folder(
        repo_id=space,
        repo_type="space",
        folder_path=ROOT,
        allow_patterns=files,
        delete_patterns=FOLDERS,
        commit_message="Publish Glassboard",
    )
    return f"{hub.endpoint}/spaces/{space}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Create or update a Space from this checkout.")
    parser.add_argument("space", help="OWNER/NAME")
    parser.add_argument(
        "--hardware",
        choices=[hardware.value for hardware in SpaceHardware],
        help="a new Space gets ZeroGPU (zero-a10g) by default; an existing one keeps what it has",
    )
    parser.add_argument("--private", action="store_true")
    parser.add_argument("--dry-run", action="store_true", help="list the files and send nothing")
    arguments = parser.parse_args()
    try:
        validate_repo_id(arguments.space)
    except ValueError as error:
        parser.error(str(error))
    if "/" not in arguments.space:
        parser.error("name the Space as OWNER/NAME")

    files = tracked_files()
    if arguments.dry_run:
        megabytes = sum((ROOT / name).stat().st_size for name in files) / 1e6
        print(*files, sep="\n")
        print(f"{len(files)} files, {megabytes:.1f} MB, would go to {arguments.space}.")
        return
    try:
        print(publish(arguments.space, files, arguments.hardware, arguments.private))
    except (HfHubHTTPError, httpx2.HTTPError) as error:
        raise SystemExit(f"The Space was not published. {error}") from None


if __name__ == "__main__":
    main()
