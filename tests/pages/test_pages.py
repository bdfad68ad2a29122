"""The HTML pages, in headless Chromium. BITDOKU names the program; SCREENSHOTS, a folder for pictures."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("BITDOKU", ROOT / "target/release/bitdoku")
PUZZLE = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9"
SOLUTION = "321597864497816253865243197579182436642375981138964725986751342214639578753428619"
TWO_WAYS = ".2159786..9781625.865243197579182436642375981138964725986751342214639578753428619"
SHORT_SEARCH = "89..4...76.7.89...1..6.7...28...6...4.....6.87.3.........5..1825..3...9..4.87.5.."
INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
# The puzzle known as Platinum Blonde, in disguise.
REPEATS_A_CHAIN = "....9...25..7..3.......4.1.9...7...3.8........65...7..6..3..8......19........2..4"
HOSTILE = "<img src=x onerror=alert(1)>&amp;{body}.txt"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


@pytest.fixture(params=[1366, 360], ids=["wide", "narrow"])
def visit(request, browser, tmp_path):
    """Opens the page that a command writes, and afterwards checks that it was quiet and fitted the window."""
    page = browser.new_page(viewport={"width": request.param, "height": 650})
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda sent: requests.append(sent.url))
    address = (tmp_path / "page.html").as_uri()

    def open_page(command, puzzles, name="puzzles.txt", status=0):
        (tmp_path / name).write_text(puzzles)
        run = subprocess.run([PROGRAM, *command.split(), name, "--html", "page.html"], cwd=tmp_path, check=False)
        assert run.returncode == status
        page.goto(address)
        return page

    yield open_page
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{request.node.originalname}-{request.param}.png", full_page=True)
    assert (problems, set(requests)) == ([], {address})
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


def test_replay_teaches(visit):
    page = visit("show", PUZZLE)
    expect(page.locator("#fast .rows")).to_have_text("123456789")
    expect(page.locator("#fast .columns")).to_have_text("123456789")
    page.check("#candidates")
    expect(page.locator("#fast .board > div").first).to_have_text("1239")
    for engine, why_guess in [("slow", "first blank cell"), ("fast", "no cell has fewer candidates")]:
        first = "([engine, kind]) => { const trace = DATA.traces.find((trace) => trace.engine === engine);"
        first += "return 1 + trace.steps.findIndex((step) => trace.distinct[step].kind === kind) }"
        slider = page.locator(f"#{engine} input")
        slider.fill(str(page.evaluate(first, [engine, "guess"])))
        expect(page.locator(f"#{engine} .why")).to_contain_text(why_guess)
        slider.fill(str(page.evaluate(first, [engine, "backtrack"])))
        expect(page.locator(f"#{engine} .why")).to_contain_text(re.compile("No digit fits|has no place left"))
        assert page.locator(f"#{engine} .board .blamed").count() in (1, 9)


def test_finished_boards_are_green_and_blue_and_several_solutions_are_announced(visit):
    page = visit("show", TWO_WAYS)
    expect(page.locator("#notice")).to_contain_text("several solutions")
    page.locator("#scrubber").fill(page.locator("#scrubber").get_attribute("max"))
    for engine in ["slow", "fast"]:
        expect(page.locator(f"#{engine} .ending")).to_contain_text("one of several")
        expect(page.locator(f"#{engine} .board > :is(.given, .single)")).to_have_count(81)
    if page.viewport_size["width"] > 1000:
        for part in ["#fast .ending", "#fast .reason", "#slow .why"]:
            expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_boards_stay_put_and_stepping_back_undoes(visit):
    page = visit("show", PUZZLE)
    places, boards = set(), []
    for position in [0, 1, 9, 30, 5000, 30, 9]:
        page.locator("#scrubber").fill(str(position))
        places.add(page.locator("#fast .board").evaluate("board => board.getBoundingClientRect().top + scrollY"))
        boards.append(page.locator("#slow .board").inner_html())
    assert len(places) == 1 and boards[2:4] == boards[:4:-1]


CLIPPED = """() => [...document.querySelectorAll("body *:not(svg *, option, select, input)")]
    .filter((view) => view.clientWidth > 0 && !view.closest(".board"))
    .filter((view) => view.scrollWidth > view.clientWidth + 1 || view.scrollHeight > view.clientHeight + 1)
    .map((view) => view.outerHTML.slice(0, 200))"""


def test_no_text_is_cut_off_and_no_board_moves_over_a_whole_replay(visit):
    page = visit("show", SHORT_SEARCH, "a_long_name" * 12 + ".txt")
    watch = f"""() => {{
        const clipped = new Set(), places = new Set(), whys = new Set();
        for (let step = 0; step <= longest; step++) {{
            go(step);
            ({CLIPPED})().forEach((view) => clipped.add(view));
            places.add([...document.querySelectorAll(".board, .counters")].map((view) => view.offsetTop).join());
            whys.add(document.querySelector(".why").textContent);
        }}
        return [[...clipped], places.size, whys.size];
    }}"""
    clipped, places, explanations = page.evaluate(watch)
    assert (clipped, places) == ([], 1)
    assert explanations > 20


@pytest.mark.parametrize("command", ["bench --time 0.1", "profile"])
def test_a_long_file_name_stays_in_the_page(visit, command):
    assert visit(command, PUZZLE, "a_long_name" * 12 + ".txt").evaluate(CLIPPED) == []


def test_a_step_does_not_replay_from_the_start(visit):
    page = visit("show", PUZZLE)
    page.locator("#scrubber").fill("5000")
    count = "() => { const { stepAt } = Search.prototype; window.looks = 0;"
    page.evaluate(
        count + "Search.prototype.stepAt = function (at) { window.looks += 1; return stepAt.call(this, at) } }"
    )
    page.click("#step")
    assert 0 < page.evaluate("looks") < 50


def test_the_back_button_leaves_controls_and_boards_in_step(browser, tmp_path):
    subprocess.run([PROGRAM, "show", PUZZLE, "--html", "page.html"], cwd=tmp_path, check=True)
    page = browser.new_page()
    page.goto((tmp_path / "page.html").as_uri())
    page.locator("#scrubber").fill("40")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#slow .counters")).to_contain_text(f"step {page.locator('#scrubber').input_value()} of")


def test_cut_trace(visit):
    page = visit("show", "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9")
    expect(page.locator("#slow .ending")).to_contain_text("cut at the limit of 200,000 steps")


def test_profile_charts(visit):
    page = visit("profile --sample 300 --max-guesses 50000", (ROOT / "datasets/hard.txt").read_text())
    expect(page.locator(".verdict")).to_contain_text("fast is at least")
    expect(page.locator(".bars").first.locator(".bar")).to_have_count(7)
    expect(page.locator("svg circle")).to_have_count(300)
    for words in ["a seeded sample of 300 of 5,000", "logarithmic", "cannot be ranked", "minimum remaining values"]:
        expect(page.locator("body")).to_contain_text(words)
    assert page.locator("svg text").last.evaluate("text => 12.5 * text.getScreenCTM().b") ** 2 >= 11**2


def test_bench_chart(visit):
    page = visit("bench --time 0.2", (ROOT / "datasets/medium.txt").read_text())
    expect(page.locator(".bar")).to_have_count(4)


@pytest.mark.parametrize("command", ["show", "profile"])
def test_names_stay_text(visit, command):
    page = visit(command, PUZZLE, HOSTILE)
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    assert HOSTILE in page.title()
    expect(page.locator("img")).to_have_count(0)


def test_the_sheet_prints_six_to_a_page_and_then_the_solutions(browser, tmp_path):
    def run(arguments, text=""):
        return subprocess.check_output([PROGRAM, *arguments.split()], input=text, cwd=tmp_path, text=True)

    puzzles = run("generate 12 --seed 0 --clues 28-32 --symmetry rotate180 --html page.html")
    page = browser.new_page(viewport={"width": 800, "height": 650})
    page.goto((tmp_path / "page.html").as_uri())
    cells = "".join(cell or "." for cell in page.locator("td").all_text_contents())
    assert cells == (puzzles + run("solve", puzzles)).replace("\n", "")
    expect(page.locator(".puzzles figcaption")).to_contain_text([f"Rating {r}" for r in run("rate", puzzles).split()])
    for paper in ["A4", "Letter"]:
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 3
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / "sheet.png", full_page=True)


def test_explanation_steps_by_keyboard(visit):
    page = visit("explain", PUZZLE, name=HOSTILE)
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    expect(page.locator("#technique")).to_contain_text("Step 1 of")
    expect(page.locator("#description")).to_have_text("A digit fits only one cell of a box.")
    expect(page.locator(".board > div").first).to_have_text("1239")
    expect(page.locator(".board .placed")).to_have_count(1)
    expect(page.locator(".board .pattern")).to_have_count(9)
    while "pointing" not in page.inner_text("#technique") or "direct" in page.inner_text("#technique"):
        page.keyboard.press("ArrowRight")
    removed = re.findall(r"r\dc\d", page.inner_text("#summary").split("Remove")[1])
    expect(page.locator(".board .removed")).to_have_count(len(removed))
    page.keyboard.press("End")
    expect(page.locator(".board")).to_have_text(SOLUTION)
    page.click("#back")
    expect(page.locator(".board .placed")).to_have_count(1)


def test_explanation_walks_a_nested_chain(visit):
    page = visit("explain --nested --steps 20", INKALA)
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    nested = page.evaluate("DATA.steps.findIndex((step) => step.technique.startsWith('nested'))")
    page.locator("#scrubber").fill(str(nested))
    expect(page.locator("#technique")).to_contain_text("nested forcing chains")
    assert page.locator("#shafts path").count() > 10
    page.keyboard.press("ArrowDown")
    expect(page.locator("#link")).to_contain_text("(1) Suppose")
    expect(page.locator("#shafts path")).to_have_count(0)
    page.click("#next")
    expect(page.locator("#shafts path.current")).to_have_count(1)
    page.locator("#links li", has_text=re.compile(r"^\(\d+\.3\)")).first.click()
    expect(page.locator("#link")).to_contain_text(".3)")
    expect(page.locator(".board .current")).to_have_count(1)


def test_a_sheet_marks_an_unsound_puzzle(browser, tmp_path):
    (tmp_path / "own.txt").write_text(f"{PUZZLE}\n{TWO_WAYS}\n")
    run = subprocess.run([PROGRAM, "show", "own.txt", "--sheet", "sheet.html"], cwd=tmp_path, check=False)
    page = browser.new_page()
    page.goto((tmp_path / "sheet.html").as_uri())
    expect(page.locator(".puzzles figcaption")).to_have_text(
        ["1 Rating 2.6, pointing", "2 Unsound: multiple solutions"]
    )
    expect(page.locator(".solutions table")).to_have_text([re.compile(r"\s*".join(SOLUTION)), ""])
    assert run.returncode == 1
    page.close()


def one_clue_typos(puzzle):
    """The puzzles that differ in one clue and have no clash, but no solution either."""
    clues = [cell for cell, clue in enumerate(puzzle) if clue != "."]
    typos = [puzzle[:cell] + digit + puzzle[cell + 1 :] for cell in clues for digit in "123456789"]
    run = subprocess.run([PROGRAM, "solve", "-q"], input="\n".join(typos), text=True, capture_output=True, check=False)
    return [typo for typo, result in zip(typos, run.stdout.splitlines(), strict=True) if result == "unsolvable"]


def test_a_search_that_fails_ends_on_a_marked_dead_end(visit):
    rows = (ROOT / "datasets/classroom/easy.txt").read_text().splitlines()
    typos = one_clue_typos("".join(row.ljust(9) for row in rows).replace(" ", "."))
    assert len(typos) > 20
    for typo in [*typos[::2], "12345678.........9".ljust(81, ".")]:
        page = visit("show", typo, status=1)
        page.evaluate("go(longest)")
        expect(page.locator("#fast .why")).to_contain_text(re.compile("No digit fits|no place left|Nothing that was"))
        assert page.locator("#fast .board .blamed").count() in (1, 9)
        assert not re.search(r"\b1 steps", page.inner_text("body"))
        assert page.locator("#slow h2").evaluate("name => name.offsetHeight") < 40


# Walks every link of every step, and returns how many it saw and what it found wrong.
WALK = """() => {
    const faults = [];
    let links = 0;
    const check = (place) => {
        const frame = element("arrows").viewBox.baseVal;
        const head = element("head").markerWidth.baseVal.value;
        for (const path of element("shafts").children) {
            const { x, y, width, height } = path.getBBox();
            const isInside = x >= 0 && y >= 0 && x + width <= frame.width && y + height <= frame.height;
            if (!isInside) faults.push(`${place}: outside`);
            if (path.getTotalLength() < 1.5 * head) faults.push(`${place}: no shaft`);
        }
        const truths = cells.map((cell) => [...cell.querySelectorAll(".on")].map((mark) => mark.textContent));
        truths.forEach((digits, cell) => {
            if (digits.length > 1) faults.push(`${place}: two digits in one cell`);
            const repeats = (others, other) => other < cell && areInOneUnit(cell, other) && others.includes(digits[0]);
            if (truths.some(repeats)) faults.push(`${place}: one digit twice in a unit`);
        });
        if (document.querySelector(".board .supposed.removed")) faults.push(`${place}: a supposition drawn as removed`);
    };
    DATA.steps.forEach((step, index) => {
        if (step.links.length === 0) return;
        showStep(index);
        check(`step ${index + 1}`);
        const supposition = markOf(step.links[0]);
        if (!supposition.classList.contains("supposed")) faults.push(`step ${index + 1}: no supposition`);
        step.links.forEach((link, at) => {
            showLink(at);
            check(`step ${index + 1}, link ${link.label}`);
            links += 1;
        });
    });
    return [links, faults];
}"""


def test_every_chain_stays_on_the_board_and_never_shows_two_truths(browser, tmp_path):
    page, links = browser.new_page(), 0
    for line in [*range(1, 25), 50, 445]:
        command = [PROGRAM, "explain", ROOT / "datasets/hard.txt", "--line", str(line), "-o", f"{line}.html"]
        subprocess.run(command, cwd=tmp_path, check=True)
        page.goto((tmp_path / f"{line}.html").as_uri())
        walked, faults = page.evaluate(WALK)
        assert faults == [], line
        links += walked
    assert links > 300
    page.close()


def test_cases_are_parted_and_a_contradiction_is_marked(visit):
    page = visit("explain --nested --steps 20", INKALA)
    page.evaluate("goTo(DATA.steps.findIndex((step) => step.summary.includes('both is and is not')))")
    expect(page.locator(".board .clash")).not_to_have_count(0)
    page = visit("explain --line 50", (ROOT / "datasets/hard.txt").read_text())
    page.evaluate("goTo(DATA.steps.findIndex((step) => step.links.some((link) => link.case > 1)))")
    assert page.locator("#links [data-case]").count() > 2


def test_a_repeated_chain_points_to_the_same_claim(visit):
    page = visit("explain --nested --steps 9", REPEATS_A_CHAIN)
    repeats = 0
    for links in page.evaluate("DATA.steps.map((step) => step.links)"):
        claims = {link["label"]: (link["cell"], link["digit"], link["holds"]) for link in links}
        for link in links:
            if repeated := re.search(r"same chain as \(([\d.]+)\)", link["words"]):
                assert claims[repeated[1]] == claims[link["label"]]
                repeats += 1
            if re.search("pair|pointing|claiming", link["words"]):
                assert len(re.findall(r"r\dc\d", link["words"])) > 1, link["words"]
    assert repeats > 0


def test_the_hardest_step_is_a_click_away_and_stays_in_the_address(visit):
    page = visit("explain", f"{PUZZLE}\n{PUZZLE}\n")
    expect(page.locator("#notice")).to_contain_text("one puzzle of several")
    page.click("#hardest")
    title = page.inner_text("#technique")
    assert "rated 2.6" in title and page.url.endswith(f"#step-{title.split()[1]}")
    page.reload()
    expect(page.locator("#technique")).to_have_text(title)


def test_entries_differ_from_clues_and_a_wrong_one_is_marked(visit):
    page = visit(f"explain --from {PUZZLE}", "32" + PUZZLE[2:])
    expect(page.locator(".board .entry")).to_have_text(["3", "2"])
    page = visit(f"explain --from {PUZZLE}", "39" + PUZZLE[2:], status=1)
    expect(page.locator(".board .blamed")).to_have_text(["9"])
    expect(page.locator("#summary")).to_contain_text("r1c2 is wrong")


@pytest.mark.parametrize("command", ["bench --time 0.1", "profile", "show", "explain --nested --steps 1"])
def test_nothing_needs_a_swipe_and_controls_fit_a_finger(visit, command):
    page = visit(command, INKALA if "explain" in command else PUZZLE, "mine.txt")
    assert page.evaluate(CLIPPED) == []
    assert page.inner_text("body").count("mine.txt") == 1
    heights = page.locator("button:visible, select, input[type=range]").evaluate_all(
        "all => all.map((one) => one.offsetHeight)"
    )
    assert all(height >= 44 for height in heights)
