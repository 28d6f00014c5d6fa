// Saving, and moving between answers. Nothing leaves the screen until the server has it, and the
// browser keeps a draft meanwhile, in case the tab is closed.
const AUTOSAVE_MS = 600;
const RETRY_MS = 2000;
let savedText, timer, refusedDraft;
let lastSave = Promise.resolve();
let isMoving = false;

const addressOf = (submission) => `${MARKING.answer}&submission=${submission}`;
const draftKey = () => addressOf(form().dataset.submission);
const isUnsaved = () => JSON.stringify(readForm()) !== savedText;

function tell(status, failure = "") {
  find("#saving").textContent = status;
  Object.assign(find("#failure"), { textContent: failure, hidden: !failure });
}

/** Half a number is another number, so a box for points waits until it is left. */
function edited(isHalfTyped = false) {
  clearTimeout(timer);
  if (!isHalfTyped) timer = setTimeout(save, AUTOSAVE_MS);
  find("#saving").textContent = "";
  keepDraft(isUnsaved() ? readForm() : refusedDraft);
}

function keepDraft(typed) {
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
  lastSave = lastSave.then(() => (isUnsaved() || isConfirmed ? send() : true));
  return lastSave;
}

async function send() {
  const typed = readForm();
  const { submission, version } = form().dataset;
  find("#saving").textContent = MARKING.saving;
  try {
    const reply = await ask(addressOf(submission), "POST", JSON.stringify({ version, ...typed }));
    form().dataset.version = reply.version;
    savedText = JSON.stringify(typed);
    find("#progress").outerHTML = reply.progress;
    keepDraft(isUnsaved() ? readForm() : refusedDraft);
    tell(`✓ ${MARKING.saved}`);
    return true;
  } catch (error) {
    if (error.status === 409) {
      await show(submission, error.message).catch(failed);
    } else {
      failed(error);
    }
    return false;
  }
}

function failed(error) {
  const mayPass = error.status !== 400 && error.status !== 404;
  tell("", `${MARKING.notSaved} ${error.message} ${mayPass ? MARKING.willRetry : ""}`);
  if (mayPass) timer = setTimeout(retry, RETRY_MS);
}

function retry() {
  if (document.activeElement.matches("input") && !document.activeElement.dataset.isWhole) {
    timer = setTimeout(retry, RETRY_MS);
  } else {
    save();
  }
}

/** With a `refusal`, what is in the form is offered again beside the answer as it now is. */
async function show(submission, refusal = "") {
  const reply = await ask(addressOf(submission));
  const refused = refusal ? readForm() : null;
  const open = findAll("#panel details[id][open]").map((each) => each.id);
  clearTimeout(timer);
  find("#panel").innerHTML = reply.panel;
  for (const id of open) find(`#${id}`)?.setAttribute("open", "");
  begin(refused, refusal);
}

function begin(refused, refusal) {
  savedText = JSON.stringify(readForm());
  history.replaceState(null, "", `${MARKING.page}&submission=${form().dataset.submission}`);
  offerComments(false);
  focusStart();
  scrollTo(0, 0);
  refusedDraft = refused ?? readDraft();
  if (!refused && JSON.stringify(refusedDraft) === savedText) refusedDraft = null;
  keepDraft(refusedDraft);
  if (refusedDraft) {
    const { score, criteria, extra_credit, comment } = refusedDraft;
    const points = score || criteria.filter((each) => each !== null).map(asTyped).join(" + ");
    const parts = [points, extra_credit && `+ ${extra_credit}`, comment];
    find("#refused b").textContent = refusal || MARKING.recovered;
    find("#refused p").textContent = parts.filter(Boolean).join(" · ");
    find("#refused").hidden = false;
    // Keys that were meant for the old answer must not mark this one.
    find("#refused").focus();
  }
}

function settleRefused(isUsed) {
  if (isUsed) fillForm(refusedDraft);
  refusedDraft = null;
  find("#refused").hidden = true;
  focusStart();
  edited();
}

/** Save, and then do `leave`. The form takes no keys meanwhile, so none lands on the wrong answer. */
async function saveAnd(leave, isConfirmed = false) {
  if (isMoving) return false;
  isMoving = true;
  try {
    const isSaved = await save(isConfirmed);
    if (isSaved) await leave();
    return isSaved;
  } catch (error) {
    tell("", error.message);
    return false;
  } finally {
    isMoving = false;
  }
}

const goTo = (submission) => submission && saveAnd(() => show(submission));

function saveAndGoOn() {
  if (firstMissing() && criteria().some(chosenIn)) {
    firstMissing().focus();
    return save().then((isSaved) => isSaved && tell("", MARKING.incomplete));
  }
  const wasWaiting = form().dataset.waiting;
  return saveAnd(async () => {
    const { waiting, following } = find("#progress").dataset;
    const isFinished = waiting === "0" && (wasWaiting || !following);
    if (following && !isFinished) return show(following);
    find("#finished").hidden = !isFinished;
    if (isFinished) find("#finished a").focus();
  }, Boolean(form().dataset.notice));
}

addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
