const chosen = {};
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function complain(text) {
  const line = element("p", { className: "problem", role: "alert", textContent: text });
  find("#ended").append(line);
}

function choose(files) {
  find("#ended").replaceChildren();
  for (const file of files) {
    const values = { name: file.name, megabytes: ROUND.mostMb };
    const kind = /\.zip$/i.test(file.name) ? "download" : "worksheet";
    if (file.size > ROUND.mostMb * 2 ** 20) complain(filled(ROUND.tooLarge, values));
    else if (!/\.(zip|csv|tsv|txt)$/i.test(file.name)) complain(filled(ROUND.wrongKind, values));
    else {
      const other = chosen[kind]?.name;
      if (other && other !== file.name) complain(filled(ROUND.oneOfEach, { ...values, other }));
      chosen[kind] = file;
    }
  }
  listChosen();
}

function listChosen() {
  const items = Object.entries(chosen).map(([kind, file]) => {
    const remove = element("button", { type: "button", textContent: ROUND.remove });
    remove.onclick = () => {
      delete chosen[kind];
      listChosen();
      find("#files").focus();
    };
    const item = element("li");
    item.append(element("span", { className: "soft", textContent: ROUND[kind] }), file.name, remove);
    return item;
  });
  find("#chosen").replaceChildren(...items);
}

function setBusy(stage) {
  find("#running").hidden = !stage;
  find("#stage").textContent = stage;
  for (const control of findAll("main button, main input")) control.disabled = Boolean(stage);
}

/** Load the page again, on the assignment that the round turned out to be about. */
function show(assignment) {
  history.replaceState(history.state, "", `?${new URLSearchParams({ assignment })}`);
  location.reload();
}

async function follow() {
  for (;;) {
    const run = await ask(ROUND.grade);
    if (!run.is_running) return show(run.assignment || ROUND.assignment);
    if (run.total) Object.assign(find("progress"), { max: run.total, value: run.done });
    const isWriting = run.done === run.total;
    setBusy(!run.total ? ROUND.starting : isWriting ? ROUND.writing : filled(ROUND.progress, run));
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

async function grade(isForFiles) {
  const form = new URLSearchParams(new FormData(find("#round")));
  // Unless a file says otherwise, the round is for the assignment on show.
  const isLeftToAFile = chosen.download || (chosen.worksheet && !isForFiles);
  if (!isLeftToAFile && form.get("assignment") === "") {
    form.set("assignment", ROUND.assignment);
  }
  find("#ended").replaceChildren();
  setBusy(ROUND.sending);
  find("#running").scrollIntoView({ block: "nearest" });
  for (const [kind, file] of Object.entries(chosen)) {
    const address = `${ROUND.upload}?name=${encodeURIComponent(file.name)}`;
    form.set(kind, (await ask(address, "PUT", file)).ticket);
  }
  await ask(ROUND.grade, "POST", form);
  history.replaceState({ isForFiles }, "");
  await follow();
}

async function act(address, fields) {
  setBusy(ROUND.starting);
  await ask(address, "POST", new URLSearchParams(fields));
  await follow();
}

function giveUp(error) {
  setBusy("");
  find("#ended").replaceChildren();
  complain(error.message);
}

find("#round").onsubmit = (event) => {
  event.preventDefault();
  grade(event.submitter?.id === "prepare").catch(giveUp);
};
find("#grade").onclick = ({ target: { id, value } }) => {
  if (id === "undo") act(ROUND.grade, { undo: value }).catch(giveUp);
  if (id === "refuse") act(ROUND.agree, { digest: value }).catch(giveUp);
  if (id === "agree") act(ROUND.agree, { digest: value, agreed: "yes" }).catch(giveUp);
};
find("#files").onchange = (event) => {
  choose([...event.target.files]);
  event.target.value = "";
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (find("#running").hidden) choose(event.dataTransfer.files);
};

if (ROUND.isRunning) {
  setBusy(ROUND.starting);
  follow().catch(giveUp);
} else if (find("#question")) {
  history.scrollRestoration = "manual";
  find("#refuse").focus();
} else if (history.state?.isForFiles) {
  history.scrollRestoration = "manual";
  history.replaceState(null, "");
  find("#return a.button")?.focus();
}
