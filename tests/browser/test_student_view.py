"""What `lsq start` shows a student, and what it leaves alone."""

import json
import re

import pytest
import requests
from playwright.sync_api import expect

from tests.browser.lab import Server
from tests.course.scratch import put, snapshot

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def own_jupyter(tmp_path_factory):
    """Settings that the user has for other work, which would spoil the course if they applied."""
    home = tmp_path_factory.mktemp("home")
    put(home / ".jupyter/jupyter_server_config.json", json.dumps({"ServerApp": {"root_dir": "/"}}))
    return home, snapshot(home / ".jupyter")


@pytest.fixture(scope="module")
def server(browser, own_jupyter, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("lab") / "student", HOME=str(own_jupyter[0]))
    yield server
    server.stop()


def test_on_a_phone_the_file_list_stays_out_of_the_way_until_asked_for(new_page, server):
    page = new_page(viewport={"width": 400, "height": 800})
    page.goto(f"{server.url}/?token={server.token}")
    expect(page.get_by_text("| Idle")).to_be_attached()
    assert page.locator(".jp-Notebook").bounding_box()["width"] > 300
    page.locator(".jp-SideBar [data-id=filebrowser]").click()
    expect(page.locator(".jp-DirListing-item", has_text="01_least")).to_be_visible()


def test_it_opens_on_the_start_page_with_nothing_in_the_way(page, server, own_jupyter):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{server.url}/?token={server.token}")
    expect(page.get_by_text("| Idle")).to_be_attached()
    expect(page).to_have_url(re.compile("/lab/tree/notebooks/00_start_here.ipynb"))
    expect(page.locator(".jp-Notebook h1").first).to_be_visible()
    expect(page.get_by_role("button", name="Download")).to_be_visible()

    expect(page.locator(".lm-MenuBar-item")).to_have_text(
        ["File", "Edit", "View", "Run", "Kernel", "Tabs", "Settings", "Help"]
    )
    panels = page.locator(".jp-SideBar .lm-TabBar-tab").evaluate_all(
        "tabs => tabs.map(tab => tab.title + tab.dataset.id).join()"
    )
    assert "File Browser" in panels
    assert not re.search("nbgrader|extension ?manager", panels, re.IGNORECASE)
    expect(page.locator(".jp-Dialog, .Toastify__toast")).to_have_count(0)
    # The server would answer these three by asking the internet.
    assert not [url for url in asked if re.search("/lab/api/(news|update|extensions)", url)]
    home, before = own_jupyter
    assert snapshot(home / ".jupyter") == before


def test_a_notebook_from_another_editor_starts_without_a_kernel_picker(page, server):
    notebook = json.loads((server.folder / "homework/hw1.ipynb").read_text())
    notebook["metadata"]["kernelspec"] |= {"name": "conda-base-py", "display_name": "Anaconda"}
    put(server.folder / "homework/uploaded.ipynb", json.dumps(notebook))
    page.goto(f"{server.url}/lab/tree/homework/uploaded.ipynb?reset&token={server.token}")
    expect(page.get_by_text("| Idle")).to_be_attached()
    expect(page.locator(".jp-Dialog")).to_have_count(0)


@pytest.mark.parametrize(
    "path", ["formgrader", "assignments", "api/contents/assignments", "api/terminals"]
)
def test_the_instructors_pages_and_files_are_not_served(server, path):
    assert requests.get(f"{server.url}/{path}", params={"token": server.token}).status_code == 404
