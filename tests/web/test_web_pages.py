"""The pages, in a browser. Every test fails on a message in its console, or a request to another host."""

import getpass
import re
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import pytest
from harness import BINARY, node, ports
from harness.cluster import Site, defines
from playwright.sync_api import expect
from web_server import WebServer, eventually, printable, serving
from web_tab import PAGES, Tab

MARKUP = b"<img src=x onerror=alert(1)>\"'</td>&amp;"
HOSTILE = MARKUP + b"\x00\n\xff\\x41\xe2\x80\xae"


@pytest.fixture(scope="module")
def shop(web: WebServer) -> WebServer:
    web.shell("create 'shop', {NAME => 'f', VERSIONS => 3, TTL => 604800}, {NAME => 'g'}, SPLITS => ['k2', 'k4']")
    web.put("shop", {b"k%03d" % n: {b"f:name": b"old", b"g:note": "café".encode()} for n in range(600)})
    web.put("shop", {b"k599": {b"f:name": b"new"}})
    web.shell("flush 'shop'")
    eventually(lambda: web.ask("table", table="shop")["load"]["files"] == 6)
    return web


def test_from_the_tables_to_a_row_by_keyboard(shop: WebServer, tab: Tab) -> None:
    page = tab.open(shop.url, "/")
    keyboard = page.keyboard
    tab.tab_to(page.get_by_role("link", name="Tables", exact=True))
    keyboard.press("Enter")
    expect(tab.row("shop")).to_contain_text("Online3")

    keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to content")).to_be_in_viewport()
    keyboard.press("Enter")
    keyboard.press("Tab")
    keyboard.type("sho")
    expect(page.locator("tbody tr[aria-rowindex]")).to_have_count(1)
    tab.tab_to(tab.row("shop"))
    keyboard.press("Enter")
    expect(page).to_have_url(f"{shop.url}/tables/shop")
    expect(tab.tile("Files")).to_have_text("6")
    expect(tab.row("7 d").locator("td")).to_have_text(["f", "3", "7 d", "NONE", "NONE", "ROW", "64 KB", ""])
    expect(page.locator("[role=grid] tbody td:first-child")).to_have_text(["(first)", "k2", "k4"])

    tab.tab_to(tab.row("(first)"))
    keyboard.press("End")
    with page.expect_response("**/api/regions*"):
        tab.hurry()
    expect(tab.row("k4")).to_be_focused()
    keyboard.press("Enter")
    expect(page.get_by_role("rowheader").first).to_have_text("k400")
    tab.tab_to(page.get_by_role("link", name="Next page").first)
    keyboard.press("Enter")
    expect(page.get_by_role("rowheader").first).to_have_text("k425")
    expect(page.get_by_role("link", name="Next page").first).to_be_focused()

    page.go_back()
    expect(page.get_by_role("rowheader").first).to_have_text("k400")
    page.go_back()
    page.go_back()
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("sho")


def test_the_data_browser_picks_rows_families_versions_and_format(shop: WebServer, tab: Tab) -> None:
    page = tab.open(shop.url, "/data?table=shop&prefix=k599")
    values = page.locator("tbody td:nth-last-child(3)")
    expect(values).to_have_text(["new", "café"])
    page.get_by_label("Versions").fill("3")
    page.get_by_role("checkbox", name="g").uncheck()
    page.get_by_role("button", name="Read").click()
    expect(values).to_have_text(["new", "old"])
    page.get_by_text("Hex").click()
    page.reload()
    expect(values).to_have_text(["6e 65 77", "6f 6c 64"])
    page.get_by_label("Key prefix").fill("z")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No rows")).to_be_visible()


def test_hostile_bytes_stay_text(web: WebServer, tab: Tab) -> None:
    shown = printable(HOSTILE)
    literal = "'" + shown.replace("'", r"\'") + "'"
    metadata = "METADATA => {'<b>' => '<script>alert(1)</script>'}"
    web.shell(f"create 'evil', {{NAME => '<i>', {metadata}}}, {{SPLITS => [{literal}], {metadata}}}")
    web.put("evil", {HOSTILE: {b"<i>:" + HOSTILE: HOSTILE, b"<i>:markup": MARKUP}})
    table = web.table("evil")
    eventually(lambda: table.rows([HOSTILE] * 500) and web.ask("heat", table="evil")["hotRows"])
    table.row(HOSTILE)

    for path, texts in {
        "/slow": [shown],
        "/tables/evil": [shown, "<i>", "<b> = <script>alert(1)</script>"],
        "/regions?filter=onerror": [shown],
        "/data?table=evil": [f"{shown}<i>:{shown}{shown}", f"<i>:markup{MARKUP.decode()}"],
        f"/data?{urlencode({'table': 'evil', 'row': shown})}": ["2 cells of one row"],
        "/heat?table=evil": [shown],
    }.items():
        page = tab.open(web.url, path)
        for text in texts:
            expect(page.locator("main")).to_contain_text(text)
        expect(page.locator("main :is(img, script, b, i)")).to_have_count(0)
    page.get_by_role("link", name=shown).click()
    expect(page.get_by_role("rowheader")).to_have_text(shown)


def test_the_heat_map_by_keyboard(shop: WebServer, tab: Tab) -> None:
    table = shop.table("shop")
    eventually(lambda: table.rows([b"k300"] * 500) and shop.ask("heat", table="shop", of="reads")["hotRows"])
    page = tab.open(shop.url, "/heat?table=shop")
    tab.tab_to(page.get_by_role("radio", name="All"))
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("of=reads"))
    expect(tab.row("k300")).to_contain_text("100%")
    plot = page.get_by_role("img", name="Keys from k300 to k300 had the most")
    expect(plot.locator(".level-10")).to_have_attribute("d", re.compile("^M"))
    tab.tab_to(plot)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    expect(page.get_by_role("rowheader").first).to_have_text("k400")


def test_advice_is_run_on_request_and_shared(web: WebServer, tab: Tab) -> None:
    web.shell("create 'advised', 'f', MEMSTORE_FLUSHSIZE => 1 << 20")
    web.put("advised", {HOSTILE + b"%04d" % n: {b"f:q": b"plain text " * 50} for n in range(1000)})
    web.shell("flush 'advised'")
    page = tab.open(web.url, "/advice?table=advised")
    expect(page.get_by_text("have not been run")).to_be_visible()
    tab.tab_to(page.get_by_role("button", name="Run the checks"))
    page.keyboard.press("Enter")
    expect(page.locator("article").first).to_be_visible()

    advice = web.ask("advice", table="advised")
    page.reload()
    findings = advice["report"]["findings"]
    expect(page.locator("article h2")).to_have_text([finding["title"] for finding in findings])
    for part in ("evidence", "cost", "fix"):
        expect(page.locator("article").first).to_contain_text(findings[0][part])
    page.context.grant_permissions(["clipboard-read"])
    tab.tab_to(page.get_by_role("button", name="Copy").first)
    page.keyboard.press("Enter")
    commands = next(finding["commands"] for finding in findings if finding["commands"])
    assert page.evaluate("navigator.clipboard.readText()") == "\n".join(commands)
    assert web.ask("advice", table="advised") == advice


def test_the_copy_that_the_advice_proposes_reaches_this_server(web: WebServer, tab: Tab) -> None:
    web.shell("create 'ticks', 'f', MEMSTORE_FLUSHSIZE => 1 << 20")
    for start in range(0, 8000, 500):
        web.put("ticks", {b"%08d" % n: {b"f:q": b"v"} for n in range(start, start + 500)})
    finding = web.ask("advice", table="ticks", run="true")["report"]["findings"][0]
    page = tab.open(web.url, "/advice?table=ticks")
    expect(page.locator(".command").nth(1)).to_have_text(finding["sh_command"] + "Copy")
    assert finding["sh_command"].count(f":{ports.REGION_SERVER + web.port_offset}") == 2
    web.shell(finding["commands"][0])
    subprocess.run(["/bin/sh", "-c", finding["sh_command"]], env={"PATH": str(BINARY.parent)}, timeout=60, check=True)
    assert "8000 row(s)" in web.shell("count 'ticks_salted'")


def test_light_and_dark_follow_the_system_until_chosen(web: WebServer, tab: Tab) -> None:
    light, dark = "rgb(244, 245, 247)", "rgb(14, 18, 23)"
    page = tab.open(web.url, "/tables")
    root = page.locator("html")
    expect(root).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(root).to_have_css("background-color", dark)
    page.get_by_role("button", name="Dark", pressed=True).press("Space")
    tab.open(web.url, "/servers")
    expect(root).to_have_css("background-color", light)
    page.get_by_role("button", name="Dark", pressed=False).press("Space")
    expect(root).to_have_css("background-color", dark)
    page.emulate_media(color_scheme="light")
    expect(root).to_have_css("background-color", light)


def test_the_link_to_its_metrics_keeps_the_address_that_the_browser_knows(web: WebServer, tab: Tab) -> None:
    page = tab.open(web.url, f"/servers/localhost:{ports.REGION_SERVER + web.port_offset}")  # At 127.0.0.1.
    expect(page.get_by_role("link", name="Metrics")).to_have_attribute("href", f"{web.url}/metrics")


def test_a_paused_page_asks_nothing(web: WebServer, tab: Tab) -> None:
    page = tab.open(web.url, "/servers")
    pause = page.get_by_role("button", name="Pause")
    pause.press("Space")
    page.evaluate("() => { const real = fetch; window.asked = 0; fetch = (...all) => (asked++, real(...all)); }")
    tab.hurry()
    assert page.evaluate("asked") == 0
    with page.expect_response("**/api/servers"):
        pause.press("Space")
    assert page.evaluate("asked") > 0


def test_a_new_server_and_then_a_dropped_table_and_a_server_that_is_gone(fresh: WebServer, tab: Tab) -> None:
    tab.page.set_viewport_size({"width": 360, "height": 700})
    words = ["No tables yet", "1 region server", "No tables yet", "No open regions", "No tables yet", "No tables yet"]
    for path, text in zip(PAGES, [*words, "No slow requests", "have not been run"], strict=True):
        page = tab.open(fresh.url, path)
        expect(page.locator("main")).to_contain_text(text)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    tab.expects_failed_requests = True
    expect(tab.open(fresh.url, "/nowhere").locator("main")).to_contain_text("no such page")
    fresh.shell("create 't', 'f'; disable 't'")
    tab.open(fresh.url, "/tables")
    expect(tab.row("Disabled")).to_have_count(1)
    expect(tab.open(fresh.url, "/data?table=t").locator("main")).to_contain_text("Table t is disabled")
    expect(tab.open(fresh.url, "/tables/t").locator(".badge")).to_have_text("Disabled")
    fresh.shell("drop 't'")
    expect(page.get_by_text("No such table")).to_be_visible()

    expect(tab.open(fresh.url, "/").locator(".badge")).to_have_text("Healthy")
    node.kill([fresh.node])
    tab.hurry()
    expect(page.locator("#banner")).to_contain_text("does not answer")
    expect(page.get_by_text("This is as of")).to_be_visible()
    expect(page.locator(".badge")).to_have_text("Unknown")
    node.start([fresh.node])
    tab.hurry()
    expect(page.locator(".notice")).to_have_count(0)
    expect(page.locator(".badge")).to_have_text("Healthy")


def test_ten_thousand_regions_make_a_small_document(fresh: WebServer, tab: Tab) -> None:
    fresh.shell("create 'many', 'f', SPLITS => (1..9999).map { |n| 'k%04d' % n }; put 'many', 'k7777', 'f:q', 'v'")
    page = tab.open(fresh.url, "/regions?filter=many")
    expect(page.get_by_role("heading", level=2)).to_contain_text("10,000")
    tab.tab_to(tab.row("(first)"))
    page.keyboard.press("End")
    expect(tab.row("k9999")).to_be_focused()
    expect(tab.row("k9999")).to_be_in_viewport()
    assert page.locator("*").count() < 1500

    page.locator(".scroller").evaluate("scroller => scroller.scrollTo(0, scroller.scrollHeight / 2)")
    expect(tab.row("k5005")).to_be_in_viewport()
    page.get_by_role("button", name="Requests").click()
    expect(page.locator("[aria-rowindex='2']")).to_contain_text("k7777")
    page.get_by_role("searchbox").fill("k123")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text([f"k123{n}" for n in range(10)])
    assert page.locator("*").count() < 1500


def test_a_standby_master_shows_the_cluster_and_its_dead(tmp_path: Path, tab: Tab) -> None:
    site = Site(tmp_path, ports.free_offset())
    arguments = ["--memory", "512M", *defines(["zookeeper.session.timeout=2000"])]
    active, standby = site.kasatka("master", 2, BINARY, f"file://{tmp_path}/root", arguments)
    region_servers = site.kasatka("regionserver", 2, BINARY, f"file://{tmp_path}/root", arguments)
    master = f"localhost:{ports.MASTER + site.port_offset}"
    last = f"localhost:{ports.REGION_SERVER + site.port_offset + 1}"
    url = WebServer(standby, site.port_offset + 1).url
    with node.running([site.zookeeper()]), node.running([active, *region_servers]), node.running([standby]):
        page = tab.open(url, "/")
        expect(page.locator("#banner")).to_contain_text(
            f"standing by. What you see comes from the active one, {master}"
        )
        expect(page.locator(".about")).to_have_text(f"Healthy2 servers · master {master} · 1 standing by")
        expect(tab.open(url, f"/servers/{last}").locator(".about")).to_contain_text("Up for")

        tab.expects_failed_requests = True
        node.stop(region_servers[1:])
        expect(page.get_by_text("This server is not running")).to_be_visible()
        expect(tab.open(url, "/").locator("main")).to_contain_text(f"Dead: {last}")
        tab.open(url, "/servers")
        expect(tab.row(last)).to_contain_text("Dead")


def test_one_who_is_no_admin_sees_only_its_own_tables(tab: Tab) -> None:
    with serving("hbase.security.authorization=true", f"hbase.superuser={getpass.getuser()}") as server:
        server.shell("create 'mine', 'f'; create 'theirs', 'f'; put 'mine', 'r', 'f:q', 'my value'")
        server.shell("grant 'anonymous', 'R', 'mine'")
        tab.expects_failed_requests = True
        for path in set(PAGES) - {"/data"}:
            expect(tab.open(server.url, path).locator("main")).to_contain_text("grant 'anonymous', 'A'")
        tab.page.get_by_role("link", name="browse your tables").click()
        expect(tab.page.locator("main")).to_contain_text("my value")
        expect(tab.page.locator("option")).to_have_text(["mine"])
        expect(tab.open(server.url, "/data?table=theirs").locator("main")).to_contain_text("Insufficient permissions")
        tab.page.goto("about:blank")


def test_the_cluster_and_its_server_show_their_figures(shop: WebServer, tab: Tab) -> None:
    eventually(lambda: any(step["rowsWritten"] for step in shop.ask("figures")["steps"]))
    page = tab.open(shop.url, "/")
    expect(page.locator(".badge")).to_have_text("Healthy")
    expect(page.locator(".tiles")).to_contain_text("of 1 GB")
    chart = page.get_by_role("img", name=re.compile(r"^Rows, per second.* Written: last \S+ from \S+ to (?!0\.$)"))
    expect(chart.locator(".line.orange path").first).to_have_attribute("d", re.compile("^M"))
    tab.tab_to(chart)
    page.keyboard.press("End")
    expect(page.locator(".charts .aside")).to_have_text([re.compile(r"^\d\d:\d\d:\d[05]$")] * 6)

    tab.open(shop.url, "/servers")
    page.locator("[role=grid] a").click()
    expect(page.get_by_role("img")).to_have_count(9)
    expect(page.locator(".tiles")).to_contain_text("of 1 GB")
    page.get_by_role("searchbox").fill("shop")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["(first)", "k2", "k4"])
