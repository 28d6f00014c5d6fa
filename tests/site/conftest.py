from base64 import b64encode

import nbformat
import pytest
from support.commands import run
from support.course import editing

from regmetrics.course.template import COURSE_ROOT

PICTURE = (COURSE_ROOT / "docs/images/site.png").read_bytes()
TEACHERS_TEXT = """\
## Buses <script>window.ran = true</script> {include}`/etc/hostname`

The school bus is seven minutes late. ![Our bus](bus.svg)
<img src="x" onerror="window.ran = true" alt="">

![Pasted](attachment:image.png) See [the idea](#The-idea) and the [camión](Tema%20%231.ipynb).

\\begin{align}late &= 7\\end{align}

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
        cells["bus"].attachments = {"image.png": {"image/png": b64encode(PICTURE).decode()}}
        cells["notes"] = nbformat.v4.new_markdown_cell("Ask who came by bus.", id="notes")
        cells["notes"].metadata.slideshow = {"slide_type": "notes"}
        cells["graded"] = nbformat.v4.new_code_cell('kit.check("mae-by-hand")', id="graded")
    own_slider = "from ipywidgets import interact\ninteract(lambda x: print(x, 'stops'), x=(0, 8));"
    own_lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(own_slider)])
    nbformat.write(own_lesson, root / "lessons/Tema #1.ipynb")
    nbformat.write(nbformat.v4.new_notebook(), root / "lessons/Untitled.ipynb")
    run("regmetrics", "site", root)
    return root
