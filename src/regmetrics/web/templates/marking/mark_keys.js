// The keys that are not text, and clicks. The panel is replaced for each answer, so the document
// listens. No letter, digit or sign is a shortcut: mark_typing.js reads them all as text.
const DOUBLE_ENTER_MS = 400;
const ENDS_A_RUN = /^(Enter|Escape|Tab|Arrow.*|Home|End)$/;
let lastBox;
let enteredAt = -Infinity;

const isBox = (element) => element.matches("#mark input, #comment");

/** Whether the key was dealt with here. */
function onKey({ key, target, shiftKey, repeat, timeStamp }) {
  const isComment = target === comment();
  const isAtEnd = !isComment || !target.value.slice(target.selectionStart).trim();
  if (key === "Enter" && repeat) return true;
  if (key === "Enter" && (isBox(target) || target.matches("body, table, pre"))) {
    if (isComment && (shiftKey || !isAtEnd)) return false;
    if (shiftKey) addToComment("");
    else if (timeStamp - enteredAt > DOUBLE_ENTER_MS) saveAndGoOn();
    enteredAt = timeStamp;
  } else if (key === "Escape") {
    find("#questions").open = false;
    if (isBox(target)) target.blur();
  } else if (shiftKey) {
    return false;
  } else if ((key === "ArrowDown" || key === "ArrowUp") && target.closest("#mark")) {
    if (isComment && (key === "ArrowDown" ? !isAtEnd : target.selectionStart > 0)) return false;
    focusBox(boxBeside(target, key === "ArrowDown" ? 1 : -1));
  } else if (key === "ArrowLeft" || key === "ArrowRight") {
    // Once a key or a click has gone to this form, these may be meant for the caret.
    if (isComment || (target.closest("#mark") && isTouched)) return false;
    if (target.matches("table") && target.scrollWidth > target.clientWidth) return false;
    if (!repeat) goTo(find(key === "ArrowLeft" ? "#previous" : "#next").dataset.go);
  } else {
    return false;
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (find("#keys").open) return;
  if (key !== "Enter") {
    stayHere();
    enteredAt = -Infinity;
  }
  // AltGr and Option type text. Safari ends a composition before the Enter that ends it, as 229.
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey);
  const isText = key.length === 1 || key === "Dead" || key === "Process";
  const pressesButton = key === " " && target.matches("summary, input, :not(#comments) > button");
  if (isText && !isCommand && !pressesButton && !isBox(target)) lastBox.focus();
  if (event.isComposing || event.keyCode === 229) return;
  if (ENDS_A_RUN.test(key)) endRun();
  if (event.altKey && key === "n") {
    event.preventDefault();
    find("#hide-names").click();
  }
  if (!isCommand && !event.altKey && onKey(event)) event.preventDefault();
});
document.addEventListener("beforeinput", () => (enteredAt = -Infinity));
document.addEventListener("paste", ({ target }) => isBox(target) || lastBox.focus());
document.addEventListener("focusin", ({ target }) => isBox(target) && (lastBox = target));

function endRun() {
  if (!run) return;
  run = null;
  edited({ keepsDoubt: true });
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a:not([target])");
  const go = target.closest("[data-go]");
  if (target.closest("#mark")) isTouched = true;
  if (isBox(target)) stayHere();
  if (target.matches("#mark input") && document.activeElement === target) target.select();
  endRun();
  if (link && isUnsaved() && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    save().then((isSaved) => isSaved && location.assign(link.href));
  } else if (go) goTo(go.dataset.go);
  else if (target.matches("#refused button")) settleRefused(target.id === "use-typed");
  else if (target.closest("#show-keys")) find("#keys").showModal();
  else if (target.closest("#mark button[type=button]")) onFormButton(target.closest("button"));
  if (!target.closest("#questions")) find("#questions").open = false;
});

function onFormButton(button) {
  if (button.id === "keep-earlier") {
    keepEarlierPoints();
    focusBox(comment());
  } else if (button.closest("#comments")) {
    reuseComment(button.textContent);
  } else {
    const box = find("input", button.closest(".criterion"));
    box.value = asTyped(Number(button.value));
    followBox(box);
    focusBox(boxBeside(box, 1));
  }
  edited();
}

find("#panel").addEventListener("submit", (event) => {
  event.preventDefault();
  saveAndGoOn();
});

find("#hide-names").addEventListener("change", async ({ target }) => {
  const hideNames = (isHidden) => {
    const lasting = `path=${MARKING.prefix}; max-age=31536000; samesite=lax`;
    document.cookie = `regmetrics-hide-names=${isHidden}; ${lasting}`;
    target.checked = isHidden;
  };
  const isHidden = target.checked;
  hideNames(isHidden);
  // To stay on this answer would tell whose it is.
  const isDone = await move(() => (isHidden ? "" : form().dataset.submission));
  if (!isDone) hideNames(!isHidden);
});

begin(null, "");
