"""The examples in the docstrings, the manual and the notebook."""

import doctest
from pathlib import Path

import nbclient
import nbformat
import pytest

import kdsearch

ROOT = Path(__file__).parents[2]


def test_docstrings() -> None:
    for module in kdsearch, kdsearch.knight:
        results = doctest.testmod(module)
        assert results.attempted and not results.failed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual(page: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    # The fence that ends a block is no part of the expected output.
    text = (ROOT / page).read_text(encoding="utf-8").replace("\n```", "\n\n```")
    manual = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(manual)
    assert results.attempted and not results.failed


def test_the_notebook_runs_and_shows_its_pictures(tmp_path: Path) -> None:
    notebook = nbformat.read(ROOT / "examples/course/knight.ipynb", as_version=4)  # type: ignore[no-untyped-call]
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"image/svg+xml", "text/html"} <= {kind for output in outputs for kind in output.get("data", {})}
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
