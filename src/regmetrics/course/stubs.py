"""An nbgrader preprocessor whose stubs let an untouched notebook run from top to bottom."""

import ast
import re

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions


class StubAnswers(ClearSolutions):
    """Like ClearSolutions, but a region of plain assignments keeps its names: `total = ...`."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        original = cell.source
        if cell.cell_type == "code" and language == "python":
            begin = re.escape(self.begin_solution_delimeter)
            end = re.escape(self.end_solution_delimeter)
            region = rf"(?m)^#.*{begin}.*\n((?s:.*?))^#.*{end}.*"
            cell.source = re.sub(region, self._blank_assignments, original)
        return super()._replace_solution_region(cell, language) or cell.source != original

    def _blank_assignments(self, region: re.Match[str]) -> str:
        """Any other region is left for ClearSolutions, which also reports misplaced markers."""
        try:
            statements = ast.parse(region[1]).body
        except SyntaxError:
            return region[0]
        blanks = {}
        for statement in statements:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=str())):
                    blanks[name] = '""'
                case ast.Assign(targets=[ast.Name(id=name)]):
                    blanks[name] = "..."
                case _:
                    return region[0]
        lines = [f"{name} = {blank}  # {self.text_stub}" for name, blank in blanks.items()]
        return "\n".join(lines) or region[0]
