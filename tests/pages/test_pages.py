"""The two HTML pages, in headless Chromium. BITDOKU names the program; SCREENSHOTS, a folder for pictures."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("BITDOKU", ROOT / "target/release/bitdoku")
PUZZLE = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9"
SOLUTION = "321597864497816253865243197579182436642375981138964725986751342214639578753428619"
HOSTILE = "<img src=x onerror=alert(1)>&amp;{body}.txt"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


@pytest.fixture(params=[1280, 375], ids=["wide", "narrow"])
def visit(request, browser, tmp_path):
    """Opens the page that a command writes, and afterwards checks that it was quiet and fitted the window."""
    page = browser.new_page(viewport={"width": request.param, "height": 800})
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda sent: requests.append(sent.url))
    address = (tmp_path / "page.html").as_uri()

    def open_page(command, puzzles, name="puzzles.txt"):
        (tmp_path / name).write_text(puzzles)
        subprocess.run([PROGRAM, *command.split(), name, "--html", "page.html"], cwd=tmp_path, check=True)
        page.goto(address)
        return page

    yield open_page
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{request.node.originalname}-{request.param}.png", full_page=True)
    assert (problems, requests) == ([], [address])
    assert page.evaluate("document.documentElement.scrollWidth") <= request.param
    page.close()


def test_replay_controls(visit):
    page = visit("show", PUZZLE)
    counters, scrubber = page.locator("#fast .counters"), page.locator("#scrubber")
    page.click("#step")
    page.click("#step")
    page.click("#back")
    expect(counters).to_contain_text("step 1 of")
    expect(page.locator("#fast .reason")).to_contain_text("only")
    expect(page.locator("#slow .reason")).to_have_text("r1c1 = 1: guess")

    page.click("#play")
    expect(counters).not_to_contain_text("step 1 of")
    page.get_by_role("button", name="Pause").click()
    paused = scrubber.input_value()
    page.wait_for_timeout(300)
    assert scrubber.input_value() == paused

    scrubber.fill(scrubber.get_attribute("max"))
    expect(page.locator("#fast .board")).to_have_text(SOLUTION)
    expect(page.locator("#fast .ending")).to_contain_text("Solved in")
    scrubber.fill("0")
    expect(page.locator("#slow .board")).to_have_text(PUZZLE.replace(".", ""))
    scrubber.fill("37")


def test_cut_trace(visit):
    page = visit("show", "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9")
    expect(page.locator("#slow .ending")).to_contain_text("cut at the limit of 200,000 steps")


def test_profile_charts(visit):
    page = visit("profile --sample 300", (ROOT / "datasets/hard.txt").read_text())
    expect(page.locator("svg")).to_have_count(3)
    expect(page.locator("svg circle")).to_have_count(300)
    expect(page.locator("body")).to_contain_text("lane occupancy")


@pytest.mark.parametrize("command", ["show", "profile"])
def test_names_stay_text(visit, command):
    page = visit(command, PUZZLE, HOSTILE)
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    assert HOSTILE in page.title()
    expect(page.locator("img")).to_have_count(0)
