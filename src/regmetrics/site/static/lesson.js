// Sliders and questions, on a page and on a slide. Every picture and reply was made in advance.
"use strict";

for (const explorer of document.querySelectorAll(".explorer")) {
  const frames = JSON.parse(explorer.dataset.frames);
  const [picture, slider, value] = explorer.querySelectorAll("img, input, output");
  // Only for a reader who moves it, as a phone may pay for its data.
  const loadAll = () => (explorer.loaded = frames.map(([src]) => Object.assign(new Image(), { src })));
  slider.addEventListener("input", loadAll, { once: true });
  slider.addEventListener("input", () => {
    [picture.src, picture.alt] = frames[(slider.value - slider.min) / slider.step];
    value.value = slider.value;
  });
}

for (const form of document.querySelectorAll(".question form")) {
  const part = JSON.parse(form.dataset.part);
  const reply = form.querySelector(".reply");
  const input = form.querySelector("input");
  // A reply is about the answer that was checked, not one that is half typed.
  input?.addEventListener("input", () => reply.replaceChildren());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (part.options) {
      for (const button of form.querySelectorAll(".option")) {
        button.setAttribute("aria-pressed", button === event.submitter);
      }
      reply.innerHTML = part.options[event.submitter.value];
      return;
    }
    const given = Number(input.value.trim().replace(",", ".").replace("−", "-") || NaN);
    // "34,800" may be thousands or decimals, so neither is assumed.
    if (!Number.isFinite(given) || /^\s*[-−]?[1-9]\d{0,2},\d{3}\s*$/.test(input.value)) {
      reply.textContent = form.dataset.notANumber;
      return;
    }
    // The same margin as `rounds_to` has in the notebook.
    const margin = 0.500001 * 10 ** -part.decimals;
    const known = part.replies.find(([value]) => Math.abs(given - value) <= margin);
    reply.innerHTML = known ? known[1] : part.otherwise;
  });
}
