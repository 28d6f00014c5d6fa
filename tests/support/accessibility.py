"""Whether everybody can use a page: axe-core's audit, and a walk through it with the Tab key."""

from pathlib import Path

import pytest

_AXE = "node_modules/axe-core/axe.min.js"
# Without preloading, as that would fetch the page's style sheets again.
_AUDIT = """async () => {
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes
    .filter((node) => ["serious", "critical"].includes(node.impact))
    .map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}"""
# What a user can work, in the page's order, each with how it looks while it has no focus.
_START_WALK = """() => {
  const look = (element) => [element, element.closest("label") ?? element].map((each) => {
    const style = getComputedStyle(each);
    if (style.opacity === "0") return "";
    return (style.outlineStyle === "none" ? "" : style.outline) + style.boxShadow;
  }).join();
  const name = (element) => element.outerHTML.slice(0, 100);
  const within = document.querySelector(":modal") ?? document.body;
  const kinds = "a[href], button, input, select, textarea, summary, [tabindex]";
  const controls = [...within.querySelectorAll(kinds)].filter((each) =>
    each.checkVisibility({ visibilityProperty: true }) && !each.disabled && each.tabIndex >= 0
    && !each.matches("[type=radio]:not(:checked)"));
  document.activeElement.blur();
  const unfocused = controls.map(look), faults = [];
  let next = 0;
  controls[0]?.focus();
  return {
    faults,
    count: controls.length,
    step() {
      const focused = document.activeElement, place = controls.indexOf(focused);
      // Chromium also stops at each box that scrolls.
      if (place < 0 && focused !== document.body) return true;
      if (place !== next) {
        if (next < controls.length) faults.push(`Tab does not go on to ${name(controls[next])}`);
        return false;
      }
      if (focused.matches(":focus-visible") && look(focused) === unfocused[place]) {
        faults.push(`The focus does not show on ${name(focused)}`);
      }
      return ++next < controls.length;
    },
  };
}"""


def serious_findings(page):
    """What axe-core rates serious or critical in a Playwright page as it stands, as sentences."""
    # Looked for as Node does: in the nearest node_modules.
    found = [folder / _AXE for folder in Path(__file__).parents if (folder / _AXE).is_file()]
    if not found:
        pytest.skip("needs axe-core: run `make axe-core`, which needs npm")
    # Evaluated, as our pages' policies refuse a script tag.
    page.evaluate(f"() => {{ {found[0].read_text(encoding='utf-8')}\n}}")
    return page.evaluate(_AUDIT)


def keyboard_faults(page):
    """Each control that Tab does not reach in the page's order, or that hides its focus."""
    page.keyboard.press("Tab")  # A browser shows the focus only once a key has been pressed.
    walk = page.evaluate_handle(_START_WALK)
    for _press in range(200 + walk.evaluate("walk => walk.count")):
        if not walk.evaluate("walk => walk.step()"):
            return walk.evaluate("walk => walk.faults")
        page.keyboard.press("Tab")
    return ["The focus is trapped"]


def barriers(page):
    """Both kinds of fault. It moves the focus."""
    return serious_findings(page) + keyboard_faults(page)
