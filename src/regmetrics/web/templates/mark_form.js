// The form of one answer: reading it, and changing it as keys and clicks do.
const form = () => find("#mark");
const criteria = () => findAll(".criterion");
const options = (criterion) => findAll("button", criterion);
const chosenIn = (criterion) => find('[aria-checked="true"]', criterion);
const asTyped = (number) =>
  number.toLocaleString(document.documentElement.lang, { useGrouping: false });

function readForm() {
  return {
    score: find("#score").value,
    extra_credit: find("#extra").value,
    comment: find("#comment").value,
    criteria: criteria().map((each) => (chosenIn(each) ? Number(chosenIn(each).value) : null)),
  };
}

function fillForm(typed) {
  criteria().forEach((each, row) => {
    tick(each, options(each).find((option) => Number(option.value) === typed.criteria[row]));
  });
  find("#score").value = typed.score;
  find("#extra").value = typed.extra_credit;
  find("#comment").value = typed.comment;
}

function tick(criterion, chosen) {
  for (const option of options(criterion)) option.ariaChecked = String(option === chosen);
}

function give(criterion, option) {
  const wasComplete = !firstMissing();
  tick(criterion, option);
  // A total that was typed stands until the criteria are complete.
  if (!firstMissing()) find("#score").value = asTyped(readForm().criteria.reduce((a, b) => a + b));
  else if (wasComplete) find("#score").value = "";
  edited();
}

function focusBox(box) {
  box.focus();
  if (box.id === "score") box.select();
  if (box.id === "comment") box.selectionStart = box.value.length;
}

const firstMissing = () => criteria().find((each) => !chosenIn(each));
const focusStart = () => focusBox(firstMissing() ?? criteria()[0] ?? find("#score"));

/** The criteria or the box for points, the comment, and the earlier comments on offer. */
function moveFocus(from, step) {
  const first = criteria().length ? criteria() : [find("#score")];
  const stops = [...first, find("#comment"), ...findAll("#comments button:not([hidden])")];
  focusBox(stops[stops.indexOf(from) + step] ?? from);
}

/** Offer the earlier comments that hold every word of the line being typed. */
function offerComments(isTyping) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const lines = find("#comment").value.split("\n");
  const offers = findAll("#comments button");
  const isSearch = isTyping && !offers.some((offer) => offer.textContent === lines.at(-1));
  const words = isSearch ? plain(lines.at(-1)).split(/\s+/) : [];
  find("#comment").dataset.search = isSearch ? "yes" : "";
  for (const offer of offers) {
    const text = offer.textContent;
    offer.hidden = lines.includes(text) || !words.every((word) => plain(text).includes(word));
  }
}

/** The line that was typed to find the comment gives way to it. */
function reuseComment(text) {
  const box = find("#comment");
  const kept = box.dataset.search ? box.value.split("\n").slice(0, -1).join("\n") : box.value;
  box.value = [kept.trimEnd(), text, ""].filter((part, place) => part || place).join("\n");
  offerComments(false);
  focusBox(box);
  edited();
}
