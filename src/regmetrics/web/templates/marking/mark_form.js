// The form of one answer: its boxes, and the earlier comments on offer.
const form = () => find("#mark");
const comment = () => find("#comment");
const criteria = () => findAll(".criterion input");
const levelButtons = (box) => findAll("button", box.closest(".criterion"));
const asNumber = (text) => (text ? Number(text.replace(/[,'’]/, ".")) : NaN);
const asTyped = (number) =>
  number.toLocaleString(document.documentElement.lang, { useGrouping: false });
const allowedIn = (box) => JSON.parse(box.dataset.allowed);
const isAllowed = (box) => allowedIn(box).includes(asNumber(box.value));
const firstMissing = () => criteria().find((box) => !isAllowed(box));

function readForm() {
  return {
    score: find("#score").value,
    extra_credit: find("#extra").value,
    comment: comment().value,
    criteria: criteria().map((box) => box.value),
  };
}

/** What `typed` does not name stays as it is. */
function fillForm(typed) {
  const all = { ...readForm(), ...typed };
  criteria().forEach((box, row) => (box.value = all.criteria[row] ?? ""));
  find("#score").value = all.score;
  find("#extra").value = all.extra_credit;
  comment().value = all.comment;
}

/** The mark is the sum of the criteria or a total of the teacher's own: whichever was last typed. */
function followBox(box) {
  if (box.id === "score") fillForm({ criteria: [] });
  if (!criteria().includes(box)) return;
  const sum = criteria().reduce((total, each) => total + asNumber(each.value), 0);
  find("#score").value = firstMissing() ? "" : asTyped(sum);
}

function showLevels() {
  for (const box of criteria()) {
    box.ariaInvalid = String(box.value !== "" && !isAllowed(box));
    for (const button of levelButtons(box)) {
      button.ariaPressed = String(Number(button.value) === asNumber(box.value));
    }
  }
}

function focusBox(box) {
  box.focus();
  if (box === comment()) box.selectionStart = box.value.length;
  else if (box.matches("input")) box.select();
  box.closest(".criterion")?.scrollIntoView({ block: "nearest" });
}

/** Never halfway down: "10" typed twice must not complete the criteria as 1, 0, 1 and 0. */
const focusStart = () => focusBox(find('[aria-invalid="true"]') ?? criteria()[0] ?? find("#score"));

/** The box above or below. The totals are passed over where the criteria fill them. */
function boxBeside(from, step) {
  const first = criteria().length ? criteria() : [find("#score")];
  const stops = [...first, comment(), ...findAll("#comments button:not([hidden])")];
  if (!stops.includes(from)) return step > 0 ? comment() : first.at(-1);
  return stops[stops.indexOf(from) + step] ?? from;
}

function addToComment(text) {
  comment().value = comment().value.replace(/[^\n]$/, "$&\n") + text;
  focusBox(comment());
}

/** Offer the earlier comments that hold every word of the line being typed. */
function offerComments(isTyping) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const lines = comment().value.split("\n");
  const offers = findAll("#comments button");
  const isSearch = isTyping && !offers.some((offer) => offer.textContent === lines.at(-1));
  const words = isSearch ? plain(lines.at(-1)).split(/\s+/) : [];
  comment().dataset.search = isSearch ? "yes" : "";
  for (const offer of offers) {
    const text = offer.textContent;
    offer.hidden = lines.includes(text) || !words.every((word) => plain(text).includes(word));
  }
  // Tab stops once in the list, and the arrows move within it.
  const first = offers.find((offer) => !offer.hidden);
  for (const offer of offers) offer.tabIndex = offer === first ? 0 : -1;
}

/** The line that was typed to find the comment gives way to it. */
function reuseComment(text) {
  if (comment().dataset.search) comment().value = comment().value.replace(/.*$/, "");
  addToComment(`${text}\n`);
  offerComments(false);
}
