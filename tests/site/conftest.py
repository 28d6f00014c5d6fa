import nbformat
import pytest
from support.commands import run
from support.course import editing

TEACHERS_TEXT = """\
## Buses <script>window.ran = true</script> {include}`/etc/hostname`

The school bus is seven minutes late. ![Our bus](bus.svg)
<img src="x" onerror="window.ran = true" alt="">

```{include} conf.py
```
"""


@pytest.fixture(scope="module")
def school(tmp_path_factory, forked_kernels):
    """A class with an edited lesson, an exam, and its site."""
    root = tmp_path_factory.mktemp("site") / "2n [IA] matí 100%20"
    run("regmetrics", "new", root, "--only", "01-mae")
    run("regmetrics", "add", root, "final", "--exam")
    (root / "lessons/bus.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9"/>')
    with editing(root / "lessons/01-mae.ipynb") as cells:
        cells["bus"] = nbformat.v4.new_markdown_cell(TEACHERS_TEXT, id="bus")
        cells["graded"] = nbformat.v4.new_code_cell('kit.check("mae-by-hand")', id="graded")
    run("regmetrics", "site", root)
    return root
