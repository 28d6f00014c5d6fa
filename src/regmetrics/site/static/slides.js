// Starts reveal.js, lets a key open each folded answer, and sizes each slide to fill its room.
"use strict";

for (const details of document.querySelectorAll(".blocks > div > details, details.answer")) {
  const step = Object.assign(document.createElement("span"), { className: "fragment", details });
  details.after(step);
}

function fit() {
  const blocks = Reveal.getCurrentSlide()?.querySelector(".blocks");
  if (!blocks) return;
  const room = blocks.parentElement;
  // Measured with the answers open, so that nothing jumps when one is shown.
  const closed = [...blocks.querySelectorAll("details:not([open])")];
  for (const details of closed) details.open = true;
  for (let percent = 115; percent >= 40; percent -= 3) {
    blocks.style.zoom = percent / 100;
    for (const wide of blocks.querySelectorAll("pre, .wide")) {
      wide.style.zoom = 1;
      if (wide.scrollWidth > wide.clientWidth) wide.style.zoom = (0.97 * wide.clientWidth) / wide.scrollWidth;
    }
    if (room.scrollHeight <= room.clientHeight) break;
  }
  for (const details of closed) details.open = false;
}

const show = (open) => ({ fragment }) => fragment.details && (fragment.details.open = open);
Reveal.on("fragmentshown", show(true));
Reveal.on("fragmenthidden", show(false));
for (const name of ["ready", "slidechanged"]) Reveal.on(name, fit);
document.addEventListener("submit", fit);
// A slider or a box keeps the keys while it has the focus, so give them back to the slides.
document.addEventListener("pointerup", ({ target }) => target.type === "range" && target.blur());
document.addEventListener("submit", () => document.querySelector("input:focus")?.blur());
// Those are what a presenter's remote sends.
document.addEventListener("keydown", ({ key, target }) => key.startsWith("Page") && target.blur?.(), true);

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  center: false,
  display: "flex",
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null,
  // The space bar presses a button that has the focus.
  keyboardCondition: ({ key, target }) => !(key === " " && target.closest?.("button, summary")),
  plugins: [RevealNotes],
});
