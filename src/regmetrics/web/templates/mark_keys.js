// What each key and click does. The panel is replaced for each answer, so the document listens.
function onCriterionKey(criterion, key) {
  const byPoints = options(criterion).sort((a, b) => a.value - b.value);
  const place = byPoints.indexOf(chosenIn(criterion));
  if (/^\d$/.test(key)) {
    const option = byPoints.find((each) => Number(each.value) === Number(key));
    if (option) {
      give(criterion, option);
      moveFocus(criterion, 1);
    } else tell("", MARKING.noSuchPoints);
  } else if (key === "+") give(criterion, byPoints[place + 1] ?? byPoints.at(-1));
  else if (key === "-") give(criterion, byPoints[Math.max(0, place - 1)]);
  else if (key === "Backspace" || key === "Delete") give(criterion, null);
  else return false;
  return true;
}

/** Whether the key was dealt with here. */
function onKey({ key, target, shiftKey, repeat }) {
  if (target.id === "refused") return key === " ";
  const isBox = target.matches("#mark input, #comment");
  const isStop = target.matches(".criterion, #score, #comment, #comments button");
  if (key === "Enter" && !shiftKey && (isBox || target.matches(".criterion, body"))) {
    if (isBox) target.dataset.isWhole = "yes";
    if (!repeat) saveAndGoOn();
  } else if (key === "Escape") {
    find("#questions").open = false;
    if (isBox) target.blur();
  } else if (isStop && (key === "ArrowDown" || key === "ArrowUp")) {
    const isDown = key === "ArrowDown";
    if (target.id === "comment" && target.selectionStart !== (isDown ? target.value.length : 0)) {
      return false;
    }
    moveFocus(target, isDown ? 1 : -1);
  } else if (key === "ArrowLeft" || key === "ArrowRight") {
    const isEditing = isBox && target.selectionEnd - target.selectionStart < target.value.length;
    if (isEditing || shiftKey) return false;
    goTo(find(key === "ArrowLeft" ? "#previous" : "#next").dataset.go);
  } else if (target.id === "comment") return false;
  else if (key === "?") find("#keys").showModal();
  else if (isBox) return false;
  else if (key.toLowerCase() === "n") find("#hide-names").click();
  else return target.matches(".criterion") && onCriterionKey(target, key);
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!find("#keys").open && (isMoving || onKey(event))) event.preventDefault();
});
document.addEventListener("beforeinput", (event) => isMoving && event.preventDefault());

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a:not([target])");
  const go = target.closest("[data-go]");
  if (link && isUnsaved() && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    saveAnd(() => location.assign(link.href));
  } else if (isMoving) return;
  else if (go) goTo(go.dataset.go);
  else if (target.matches(".criterion button")) {
    const criterion = target.closest(".criterion");
    give(criterion, target);
    moveFocus(criterion, 1);
  } else if (target.matches("#comments button")) reuseComment(target.textContent);
  else if (target.matches("#refused button")) settleRefused(target.id === "use-typed");
  else if (target.closest("#show-keys")) find("#keys").showModal();
  if (!target.closest("#questions")) find("#questions").open = false;
});

find("#panel").addEventListener("input", ({ target }) => {
  delete target.dataset.isWhole;
  if (target.id === "score") for (const criterion of criteria()) tick(criterion, null);
  if (target.id === "comment") offerComments(true);
  edited(target.matches("input"));
});
find("#panel").addEventListener("change", ({ target }) => target.matches("input") && edited());
find("#panel").addEventListener("submit", (event) => {
  event.preventDefault();
  saveAndGoOn();
});

find("#hide-names").addEventListener("change", async ({ target }) => {
  const isDone = await saveAnd(() => {
    const lasting = `path=${MARKING.prefix}; max-age=31536000; samesite=lax`;
    document.cookie = `regmetrics-hide-names=${target.checked}; ${lasting}`;
    // To stay on this answer would tell whose it is.
    return target.checked ? show("") : show(form().dataset.submission);
  });
  if (!isDone) target.checked = !target.checked;
});

begin(null, "");
