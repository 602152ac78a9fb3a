"""Headless Chromium, for looking at a page."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

TIMEOUT = 120
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--hide-scrollbars"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


def chromium(html: str, *flags: str, dark: bool = False, size: tuple[int, int]) -> str:
    """Opens the page in a new profile, and gives what Chromium prints."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        raise RuntimeError("chromium is not on PATH")
    command = [program, *FLAGS, *flags, f"--window-size={size[0]},{size[1]}"]
    command.append(f"--blink-settings=preferredColorScheme={0 if dark else 1}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # it won't start as root otherwise
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = Path(folder, "page.html")
        page.write_text(html, encoding="utf-8")
        command += [f"--user-data-dir={folder}/profile", page.as_uri()]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=TIMEOUT)
    if done.returncode != 0:
        raise RuntimeError(f"chromium failed:\n{done.stderr}")
    return done.stdout


def screenshot(html: str, png: Path, *, dark: bool = False, size: tuple[int, int]) -> None:
    chromium(html, f"--screenshot={png.resolve()}", "--disable-lcd-text", dark=dark, size=size)
