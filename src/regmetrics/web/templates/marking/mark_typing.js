// Text typed in a box for points. `2` may be a mark, or the start of "2 figures are missing", so
// the whole run of text is read afresh at each key, from the form as it was before the run began.
// Once it turns out to be words, the points are as they were and the words are in the comment.
const ONE_DIGIT = /^\d?([.,'’]\d?)?/;
const ANY_NUMBER = /^-?\d*([.,'’]\d*)?/;
let run = null;

/** Join the run that has led to this box, or begin one. The comment never begins one. */
function joinRun(box) {
  if (run?.focus === box) return;
  run = null;
  if (!box.matches("#mark input")) return;
  const [head, tail] = [box.value.slice(0, box.selectionStart), box.value.slice(box.selectionEnd)];
  run = { start: box, focus: box, before: readForm(), head, tail, text: "" };
}

function readRun(text) {
  const { before, start, head, tail } = Object.assign(run, { text });
  fillForm(before);
  const { rest, focus, isComplete } = fillPoints(start, text && head + text + tail);
  // Only a first marking runs straight on into its comment: "3231Good", or "3 2 3 1 Good".
  run.mayRunOn = isComplete && before.score === "";
  if (!rest) {
    focusBox((run.focus = focus));
    if (focus === start && text) focus.selectionStart = focus.value.length;
    if (!text) run = null;
    // "10" on a marked answer may be meant as its total, and changes just two criteria.
    const isPart = start === criteria()[0] && !isComplete && /^\s*\d/.test(text);
    doubt = isPart && before.score !== "" && criteria().length > 1 ? MARKING.someCriteria : "";
    return edited({ keepsDoubt: true });
  }
  // "2020 was odd" and "32311" are not such a start, unless there was a pause after the points.
  const isSpaced = /[\s=]/.test(text.slice(0, -rest.length).trim());
  const startsComment = run.hasPaused || (isSpaced ? /^\s*[^\s\d]/ : /^[\p{L}¿¡]/u).test(rest);
  const keepsPoints = run.mayRunOn && startsComment;
  if (!keepsPoints) fillForm(before);
  // "0 because it is copied" is a comment, and the old mark stands.
  doubt = !keepsPoints && /^\s*[\d=]/.test(text) ? MARKING.notPoints : "";
  addToComment((keepsPoints ? rest : text).trimStart());
  run = null;
  edited({ isWords: true });
}

/** Put the numbers at the start of the text in the boxes, from this one on. Gives what is left. */
function fillPoints(box, text) {
  if (text.startsWith("=") && find("#keep-earlier")) {
    keepEarlierPoints();
    return { rest: text.slice(1).trim() && text.slice(1), focus: comment(), isComplete: true };
  }
  let rest = text;
  while (box !== comment() && rest.trim()) {
    rest = rest.trimStart();
    const isCriterion = criteria().includes(box);
    if (isCriterion && /^[+-]/.test(rest)) {
      stepLevel(box, rest[0] === "+");
      rest = rest.slice(1);
      continue;
    }
    // Where a criterion can get 10, or 0.25, only a space shows that its number has ended.
    const isOneDigit = isCriterion && allowedIn(box).every((each) => /^\d(\.\d)?$/.test(each));
    const [number] = rest.match(isOneDigit ? ONE_DIGIT : ANY_NUMBER);
    if (!number) break;
    box.value = number;
    followBox(box);
    rest = rest.slice(number.length);
    if (!isCriterion) break;
    if (isOneDigit || rest) box = boxBeside(box, 1);
  }
  const isComplete = box === comment() && criteria().length > 1;
  return { rest: rest.trim() && rest, focus: box, isComplete };
}

function stepLevel(box, isUp) {
  const levels = levelButtons(box).map((button) => Number(button.value));
  const now = isAllowed(box) ? asNumber(box.value) : -1;
  const above = Math.min(Math.max(...levels), ...levels.filter((points) => points > now));
  const below = Math.max(Math.min(...levels), ...levels.filter((points) => points < now));
  box.value = asTyped(isUp ? above : below);
  followBox(box);
}

const keepEarlierPoints = () => fillForm(JSON.parse(find("#keep-earlier").value));

document.addEventListener("beforeinput", (event) => {
  if (event.inputType.includes("Composition")) return;
  if (event.data) joinRun(event.target);
  if (run?.focus !== event.target || !(event.data || event.inputType === "deleteContentBackward")) {
    run = null;
    return;
  }
  event.preventDefault();
  readRun(event.data ? run.text + event.data : run.text.slice(0, -1));
});

// An accent or an input method must finish in the box where it began. Its result joins the run.
document.addEventListener("compositionstart", ({ target }) => joinRun(target));
document.addEventListener("compositionend", ({ data }) => run && readRun(run.text + data));

find("#panel").addEventListener("input", ({ target }) => {
  if (!run) followBox(target);
  edited({ isWords: target === comment() });
});
