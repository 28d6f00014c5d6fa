// Saving, and moving between answers. Nothing leaves the screen until the server has it, and the
// browser keeps a draft meanwhile, in case the tab is closed.
const AUTOSAVE_MS = 600;
const RETRY_MS = 2000;
// After words, Enter waits this long for more of them: it may have been meant as a new line.
const MORE_WORDS_MS = 700;
let savedText, timer, refusedDraft, isTouched, isWriting, hasTriedToGoOn;
// What the typing may have meant otherwise. The teacher hears it once, before going on.
let doubt, heardDoubt;
let lastSave = Promise.resolve();
let wantedMove = null;

const addressOf = (submission) => `${MARKING.answer}&submission=${submission}`;
const draftKey = () => addressOf(form().dataset.submission);
const asText = (typed) => JSON.stringify({ ...typed, comment: worded(typed.comment) });
const isUnsaved = () => asText(readForm()) !== savedText;
const say = (id, text) => Object.assign(find(id), { textContent: text, hidden: !text });
const stayHere = () => (wantedMove = null);

/** A comment without a last line of numbers alone: those are the next answer's points, too soon. */
function worded(text) {
  const lines = text.trim().split("\n");
  const wasThere = text.trim() === comment().defaultValue.trim();
  while (!wasThere && lines.length && /^[\d\s.,'’]*$/.test(lines.at(-1))) lines.pop();
  return lines.join("\n").trim();
}

function edited({ isWords = false, keepsDoubt = isWords } = {}) {
  if (!keepsDoubt) doubt = "";
  heardDoubt = "";
  stayHere();
  [isTouched, isWriting] = [true, isWords];
  if (isWords) offerComments(true);
  showLevels();
  say("#unfinished", hasTriedToGoOn ? whyNotGoOn() : "");
  find("#saving").textContent = "";
  keepDraft();
  clearTimeout(timer);
  timer = setTimeout(autosave, AUTOSAVE_MS);
}

/** Half a number is another number, and a number may yet become words, so an open run waits. */
function autosave() {
  if (run && !run.mayRunOn) return;
  if (run) run.hasPaused = true;
  save();
}

function keepDraft() {
  const typed = isUnsaved() ? readForm() : refusedDraft;
  try {
    if (typed) localStorage.setItem(draftKey(), JSON.stringify(typed));
    else localStorage.removeItem(draftKey());
  } catch {
    // The browser keeps nothing for this site. The form still holds the text.
  }
}

function readDraft() {
  try {
    return JSON.parse(localStorage.getItem(draftKey()));
  } catch {
    return null;
  }
}

/** Saves go one at a time, as each needs the version that the last one got. True if saved. */
function save(isConfirmed = false) {
  clearTimeout(timer);
  // The old mark stands until the teacher has confirmed that it is to change.
  if (doubt === MARKING.someCriteria && isUnsaved()) {
    say("#unfinished", doubt);
    return Promise.resolve(false);
  }
  lastSave = lastSave.then(async () => {
    const isSaved = isUnsaved() || isConfirmed ? await send() : true;
    if (isSaved) say("#failure", "");
    return isSaved;
  });
  return lastSave;
}

async function send() {
  const typed = readForm();
  const { submission, version } = form().dataset;
  const sent = { version, ...typed, comment: worded(typed.comment) };
  find("#saving").textContent = MARKING.saving;
  try {
    const reply = await ask(addressOf(submission), "POST", JSON.stringify(sent));
    form().dataset.version = reply.version;
    savedText = asText(typed);
    find("#progress").outerHTML = reply.progress;
    keepDraft();
    find("#saving").textContent = isUnsaved() ? "" : `✓ ${MARKING.saved}`;
    return true;
  } catch (error) {
    if (error.status === 409) {
      await ask(addressOf(submission)).then((reply) => show(reply, error.message), failed);
    } else {
      failed(error);
    }
    return false;
  }
}

function failed(error) {
  const mayPass = error.status !== 400 && error.status !== 404;
  find("#saving").textContent = "";
  say("#failure", `${MARKING.notSaved} ${error.message} ${mayPass ? MARKING.willRetry : ""}`);
  if (mayPass) timer = setTimeout(autosave, RETRY_MS);
}

/** With a `refusal`, what is in the form is offered again beside the answer as it now is. */
function show(reply, refusal = "") {
  const refused = refusal ? readForm() : null;
  const open = findAll("#panel details[id][open]").map((each) => each.id);
  clearTimeout(timer);
  run = null;
  find("#panel").innerHTML = reply.panel;
  for (const id of open) find(`#${id}`)?.setAttribute("open", "");
  begin(refused, refusal);
}

function begin(refused, refusal) {
  savedText = asText(readForm());
  isTouched = isWriting = hasTriedToGoOn = false;
  doubt = "";
  history.replaceState(null, "", `${MARKING.page}&submission=${form().dataset.submission}`);
  offerComments(false);
  showLevels();
  focusStart();
  refusedDraft = refused ?? readDraft();
  if (!refused && refusedDraft && asText(refusedDraft) === savedText) refusedDraft = null;
  keepDraft();
  if (refusedDraft) {
    const { score, extra_credit } = refusedDraft;
    const points = score || refusedDraft.criteria.filter(Boolean).join(" + ");
    const parts = [points, extra_credit && `+ ${extra_credit}`, refusedDraft.comment];
    find("#refused b").textContent = refusal || MARKING.recovered;
    find("#refused p").textContent = parts.filter(Boolean).join(" · ");
    find("#refused").hidden = false;
    // Digits that were meant for the old answer must not mark this one.
    focusBox(comment());
  }
  lastBox = document.activeElement;
  scrollTo(0, 0);
}

function settleRefused(isUsed) {
  if (isUsed) fillForm(refusedDraft);
  refusedDraft = null;
  find("#refused").hidden = true;
  focusStart();
  edited();
}

/**
 * Save, and show the submission that `choose` then names, if any. The form stays live meanwhile:
 * a key calls the move off, and goes to the answer that is still on screen. True if it was done.
 */
async function move(choose, { waitMs = 0, isConfirmed = false } = {}) {
  const thisMove = (wantedMove = {});
  const waited = new Promise((resolve) => setTimeout(resolve, waitMs));
  if (!(await save(isConfirmed)) || wantedMove !== thisMove) return false;
  try {
    const submission = choose();
    const reply = submission === null ? null : await ask(addressOf(submission));
    await waited;
    if (wantedMove !== thisMove) return false;
    if (reply) show(reply);
    return true;
  } catch (error) {
    say("#failure", error.message);
    return false;
  }
}

const goTo = (submission) => submission && move(() => submission);

function whyNotGoOn() {
  const { score, criteria: points, comment: text } = readForm();
  if (refusedDraft) return MARKING.unsettled;
  if (worded(text) !== text.trim()) return MARKING.onlyNumbers;
  const isHalfMarked = points.some(Boolean) && !points.every(Boolean);
  return isHalfMarked || (!score && form().dataset.needsMark) ? MARKING.incomplete : "";
}

async function saveAndGoOn() {
  if (doubt === heardDoubt) doubt = "";
  const reason = whyNotGoOn() || doubt;
  heardDoubt = doubt;
  hasTriedToGoOn = Boolean(reason);
  say("#unfinished", reason);
  // Whatever is typed from now on is a new line of this comment, and no part of a number.
  if (isWriting || refusedDraft || !(reason || find('[aria-invalid="true"]'))) addToComment("");
  else focusStart();
  if (reason) return save();
  const { waiting: wasWaiting, notice } = form().dataset;
  let isFinished;
  const following = () => {
    const { waiting, following } = find("#progress").dataset;
    isFinished = waiting === "0" && (wasWaiting || !following);
    return isFinished ? null : following || null;
  };
  const options = { waitMs: isWriting ? MORE_WORDS_MS : 0, isConfirmed: Boolean(notice) };
  if ((await move(following, options)) && isFinished) {
    find("#finished").hidden = false;
    find("#finished a").focus();
  }
}

// The teacher may be off to another tab, to prepare the files.
addEventListener("blur", () => save());
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
