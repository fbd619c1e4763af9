"""The hook that tells PyInstaller what to freeze. It imports nothing of the package."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
