"""The page in headless Chromium, against a real server."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from web.serving import serving
from web.sites import MARKUP, build

CHROMIUM = shutil.which("chromium")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]

pytestmark = pytest.mark.skipif(not CHROMIUM and os.environ.get("CI") != "true", reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(build(tmp_path_factory.mktemp("browser") / "index")) as (url, _):
        yield url


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "CI must install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser, url):
    """Fails on any error in the console, such as a breach of the policy, and on any request to elsewhere."""
    problems = []
    with browser.new_context(base_url=url) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: request.url.startswith(url) or problems.append(request.url))
        yield page
    assert not problems


@pytest.mark.parametrize("width", [1200, 340])
def test_search_open_a_hit_and_see_it_highlighted(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.goto("/")
    page.get_by_label("Query").fill("zeppelin")
    page.get_by_role("button", name="Search").click()
    page.get_by_text("Why no. 1").click()
    expect(page.get_by_role("rowheader", name="zeppelin")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator(".hit mark").first.click()
    expect(page.locator(".in-hit mark")).to_have_text("zeppelin")
    expect(page.locator(".in-hit mark")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if width < 400:
        page.get_by_text("Outline").click()
    expect(page.locator(".shade-4")).to_have_text("Chapter 40")
    expect(page.locator(".shade-4")).to_be_in_viewport()


def test_the_keyboard_alone_completes_searches_and_opens(page):
    page.goto("/?q=tea")
    page.keyboard.press("/")
    page.keyboard.type("olive o")
    expect(page.get_by_role("listbox").get_by_role("option").last).to_contain_text("olive oil")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?q=olive+oil*")
    for key in "jjk":
        page.keyboard.press(key)
    expect(page.locator(".step").first).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_url("**/read?*")
    page.keyboard.press("j")
    expect(page.locator("mark:focus")).to_be_in_viewport()


def test_a_switch_changes_the_url_and_keeps_the_focus(page):
    page.goto("/?q=tea")
    page.get_by_label("Expand").check()
    page.wait_for_url("**/?q=tea&expand=true")
    expect(page.locator(".expansion")).to_be_visible()
    expect(page.get_by_label("Expand")).to_be_focused()


def test_documents_that_hold_scripts_stay_inert(page):
    def assert_inert():
        expect(page.locator("body script, [onerror], [onload], main b")).to_have_count(0)
        assert page.title() != "ran"

    page.goto("/?q=wombat")
    expect(page.locator("main")).to_contain_text(MARKUP)
    assert_inert()
    titles = [link.get_attribute("href") for link in page.locator(".result h2 a").all()]
    assert len(titles) == 3
    for link in titles:
        page.goto(link)
        expect(page.locator(".text mark").first).to_be_visible()
        assert_inert()
        page.get_by_role("link", name="About").click()
        page.wait_for_url("**/about?*")
        assert page.locator(".graph img").evaluate("image => image.naturalWidth") > 0
        assert_inert()


def test_arabic_runs_from_right_to_left(page):
    page.goto("/?q=مشروب")
    expect(page.locator(".snippet")).to_have_css("direction", "rtl")
    page.locator(".step").click()
    expect(page.locator(".text p").last).to_have_css("direction", "rtl")
