"""Writes the generated parts of the manual. Run it with `make docs`."""

import contextlib
import io
import os
import re
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

import typer

from tracker.cli.app import app
from tracker.cli.main import run

DOCS = Path(__file__).parents[1] / "docs"
COMMANDS = list(typer.main.get_command(app).commands)


def output_of(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out, patch.dict(os.environ, COLUMNS="80"):
        assert run([*map(str, arguments)]) == 0
    return out.getvalue()


def reference():
    """Every command's help. The options that commands share stand once, at the top."""
    shared = output_of("help").partition("Options of every command")
    pages = {"Shared options": "".join(shared[1:])}
    pages |= {f"tracker {name}": re.sub(r"\n+Shared options: .*", "", output_of(name, "--help")) for name in COMMANDS}
    sections = (f"## {title}\n\n```text\n{text}```\n" for title, text in pages.items())
    return "\n".join(["# Command reference\n\nGenerated from `--help` by `make docs`.\n", *sections])


def take_picture():
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        output_of("demo", "--keep", f"{folder}/demo.db")
        output_of("report", "--db", f"{folder}/demo.db", "-o", f"{folder}/page.html")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 1200})
        page.goto(f"file://{folder}/page.html")
        box = page.locator("section").nth(1).bounding_box()
        page.screenshot(
            path=DOCS / "report.png", clip={"x": 0, "y": 0, "width": 1000, "height": box["y"] + box["height"] + 24}
        )


if __name__ == "__main__":
    (DOCS / "commands.md").write_text(reference(), encoding="utf-8")
    take_picture()
