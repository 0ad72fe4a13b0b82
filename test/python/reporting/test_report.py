"""The HTML report, as a real browser shows it."""

import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE, command
from formats import save
from graphs import build
from selenium import webdriver
from selenium.webdriver.common.by import By

pytestmark = pytest.mark.usefixtures("in_tmp_path")

HOSTILE = (
    "</code></td><img src=x onerror=\"document.title='ran'\"><style>*{display:none}&amp;{{7*7}}"
)


@pytest.fixture(scope="module")
def browser():
    install = [
        sys.executable,
        "-c",
        "from tools.toolchain import get_browser; print(get_browser())",
    ]
    prefix = subprocess.check_output(install, cwd=EXAMPLE.parents[1], text=True).strip()
    options = webdriver.FirefoxOptions()
    options.binary_location = f"{prefix}/bin/FirefoxApp/firefox"
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    environment = {**os.environ, "LD_LIBRARY_PATH": f"{prefix}/lib"}
    service = webdriver.FirefoxService(f"{prefix}/bin/geckodriver", env=environment)
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1200, 900)
        yield driver


def show(browser, path):
    browser.get(Path(path).resolve().as_uri())
    return lambda selector: browser.find_elements(By.CSS_SELECTOR, selector)


def rows(find, table):
    return {row.text.split()[0]: row for row in find(f"#{table} tbody tr")}


def test_the_page_shows_the_figures_of_the_run(browser):
    arguments = "-o", "small.pb", "--outputs", "scores", "--verify", "--json"
    report = command("optimize", EXAMPLE, *arguments, "--report", "page.html").json
    find = show(browser, "page.html")
    assert find("#nodes")[0].text.split() == ["Nodes", "14", "-60%", "was", "35"]
    assert "Verified in TensorFlow: 1 output agrees" in find("#verified")[0].text
    assert "Output scores float32[?, 3]" in find("#interface")[0].text

    sizes = report["before"]["bytes"], report["after"]["bytes"]
    for row, (old, new) in (
        (rows(find, "ops")["Const"], (11, 5)),
        (rows(find, "bytes")["On"], sizes),
    ):
        before, after = (bar.rect["width"] for bar in row.find_elements(By.CLASS_NAME, "bar"))
        assert after / before == pytest.approx(new / old, abs=0.02)

    passes = rows(find, "passes")
    assert list(passes) == [step["name"] for step in report["passes"]]
    assert " ms " in passes["tfg-prune"].text and passes["tfg-prune"].text.endswith("-7")
    assert "fold-batch-norm \N{MULTIPLICATION SIGN} 1" in passes["tfg-fold-into-weights"].text

    screenshot = cv2.imdecode(np.frombuffer(browser.get_screenshot_as_png(), np.uint8), 1)
    assert (screenshot[..., ::-1] == [0x1F, 0x66, 0xD0]).all(axis=2).sum() > 1000, "no bars"
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert not find("script, link, img, iframe, [src], [href]")


def test_hostile_names_stay_text(browser):
    def model():
        x = tf.placeholder(tf.float32, [2], "x")
        tf.sin(tf.log(tf.nn.softmax(x), name="log"), name="y")

    graph = build(model)
    for node in graph.node:
        node.name += HOSTILE.replace(":", "=")
        node.input[:] = [name + HOSTILE.replace(":", "=") for name in node.input]
    graph.node[-1].op = HOSTILE
    name = "<script>document.title='ran'<\\script>.pb"
    command("optimize", save(graph, name), "-o", "<i>.pb", "--report", "page.html")

    find = show(browser, "page.html")
    assert browser.title == f"{name} · tfgopt report"
    assert not find("script, img, body style, h1 i")
    assert HOSTILE in find("#ops")[0].text
    assert graph.node[0].name in find("#interface")[0].text
    assert graph.node[-1].name in find("#obstacles")[0].text
    explained = find("#left-alone")[0].text
    assert "use-log-softmax does not apply" in explained and graph.node[2].name in explained

    browser.set_window_size(500, 900)
    overflow = "const e = document.documentElement; return e.scrollWidth - e.clientWidth"
    assert browser.execute_script(overflow) == 0
    browser.set_window_size(1200, 900)


def test_the_passes_account_for_every_node_and_change_no_byte():
    def model():
        x = tf.placeholder(tf.float32, [None, 4], "x")
        tf.identity(
            tf.map_fn(tf.function(lambda row: -tf.negative(row) * (tf.constant(2.0) + 1)), x), "y"
        )

    save(build(model), "model.pb")
    report = command("optimize", "model.pb", "-o", "out.pb", "--report", "page.html", "--json").json
    change = report["after"]["nodes"] - report["before"]["nodes"]
    assert sum(step["nodes"] for step in report["passes"]) == change != 0
    assert 0 < sum(step["seconds"] for step in report["passes"]) < report["seconds"]
    assert Path("out.pb").read_bytes() == tfgopt.optimize("model.pb")


@pytest.mark.parametrize(
    "model", [EXAMPLE, tfgopt.load(EXAMPLE), b""], ids=["path", "model", "empty"]
)
def test_python_writes_the_page_too(model):
    tfgopt.optimize(model, report=Path("page.html"))
    assert "tfg-simplify" in Path("page.html").read_text()


@pytest.mark.parametrize("page", ["model.pb", "out.pb", "./out.pb", "nowhere/page.html", "."])
def test_the_page_replaces_no_model(page):
    Path("model.pb").write_bytes(original := tfgopt.optimize(EXAMPLE))
    command("optimize", "model.pb", "-o", "out.pb", "--report", page, status=1)
    assert os.listdir() == ["model.pb"] and Path("model.pb").read_bytes() == original
