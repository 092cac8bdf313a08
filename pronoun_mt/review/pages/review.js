// The review page. The server holds all the state; this shows it, and sends what a person does.
// Users' text goes into the page only as text nodes. Offsets count code points.
"use strict";

const TOKEN = new URLSearchParams(location.search).get("token");
const SCRIPT = document.body.dataset.script;
const TYPING_PAUSE = 250; // ms
const GROUP_ROWS = 40;
const $ = (selector) => document.querySelector(selector);

const rows = new Map(); // by id, in the file's order
const elements = new Map();
let revision = 0;
let summary = null;
let current = null; // a row's id
let editor = null; // {id, area, seen, typing, timer}, while English is being typed
let place = 0; // the offset that the picker is at
let foundNames = null;
let lastRequest = Promise.resolve();

function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.filter((child) => child != null && child !== false));
  return element;
}

const percent = (probability) => `${Math.min(Math.round(100 * probability), 99)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isLeft = (row) => row.doubtful && !row.done;

function toast(message) {
  const element = $("#toast");
  element.textContent = message;
  element.hidden = false;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => (element.hidden = true), 3000 + 40 * message.length);
}

// Talking to the server

const address = (path) => `${path}?token=${encodeURIComponent(TOKEN)}&since=${revision}`;

function post(path, body, keepalive = false) {
  const headers = { "Content-Type": "application/json" };
  return fetch(address(path), { method: "POST", headers, body: JSON.stringify(body), keepalive });
}

/** Requests go one at a time, in order. Gives the answer, or null after showing why it failed. */
function send(path, body = {}) {
  lastRequest = lastRequest.then(async () => {
    try {
      const response = await post(path, typeof body === "function" ? body() : body);
      const answer = await response.json().catch(() => ({ error: response.statusText }));
      if (!response.ok) throw new Error(answer.error);
      apply(answer);
      return answer;
    } catch (error) {
      toast(`Not done: ${error instanceof TypeError ? "the review has stopped" : error.message}`);
      return null;
    }
  });
  return lastRequest;
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function followChanges() {
  for (;;) {
    // A browser allows a server only six connections, so a hidden tab must not hold one.
    while (document.hidden && revision) await pause(200);
    const response = await fetch(address("changes")).catch(() => null);
    const changes = response?.ok ? await response.json().catch(() => null) : null;
    $("#offline").hidden = Boolean(changes);
    if (changes) apply(changes);
    else await pause(2000);
  }
}

function apply(changes) {
  if (changes.revision <= revision) return;
  const isFirst = !revision;
  revision = changes.revision;
  for (const row of changes.rows) {
    const old = rows.get(row.id);
    rows.set(row.id, row);
    if (!old || looks(old) !== looks(row)) drawRow(row);
  }
  const isNewCast = JSON.stringify(summary?.cast) !== JSON.stringify(changes.cast);
  summary = changes;
  drawSummary();
  if (isNewCast) drawCast();
  if (isFirst) select(([...rows.values()].find(isLeft) ?? changes.rows[0]).id);
}

// Drawing

const isWaiting = (row) => row.pending && !row.english;
const looks = (row) => JSON.stringify({ ...row, pending: isWaiting(row), rivals: null });

function drawSummary() {
  const { left, total, pending, failed, saved, canUndo } = summary;
  const failures = failed ? `, ${failed.toLocaleString("en")} failed` : "";
  $("#left").textContent = `${left.toLocaleString("en")} left of ${counted(total, "line")}${failures}`;
  $("#left").classList.toggle("none", !left && !pending);
  $("#working").hidden = !pending;
  $("#working span").textContent = `Working on ${counted(pending, "line")}`;
  Object.assign($("#working progress"), { max: total, value: total - pending });
  $("#undo").disabled = !canUndo;
  $("#save span").textContent = saved ? "Saved" : "Save";
  $("#nothing").hidden = Boolean(left || pending) || !$("#rows").classList.contains("filtered");
}

function drawRow(row) {
  if (!elements.has(row.id)) {
    if (elements.size % GROUP_ROWS === 0) $("#rows").append(make("div", { className: "group" }));
    const element = make("div", { role: "listitem", "data-id": row.id });
    elements.set(row.id, $("#rows").lastChild.appendChild(element));
  }
  const element = elements.get(row.id);
  const states = {
    row: true,
    opens: row.opens,
    doubtful: row.doubtful,
    faulty: row.findings.length || row.failure,
    done: row.done,
    current: row.id === current,
  };
  element.className = Object.keys(states).filter((name) => states[name]).join(" ");
  if (editor?.id === row.id) return; // it is drawn when the typing ends
  const tick = { className: "tick", tabIndex: -1, "aria-label": "Accepted", "aria-pressed": row.done };
  element.replaceChildren(
    make("span", { className: "place" }, row.place),
    make("span", { className: "speaker", lang: SCRIPT, title: row.speaker ?? "" }, row.speaker),
    make("div", { className: "chinese", lang: SCRIPT }, ...chinese(row, row.chips)),
    make("div", {}, english(row), ...notes(row)),
    make("button", tick, "✓"),
  );
}

/** The line in stretches that know their offset, with a chip at each pronoun. */
function chinese(row, chips) {
  const characters = [...row.text];
  const stretch = (start, end) =>
    make("span", { "data-start": start }, characters.slice(start, end).join(""));
  const parts = [];
  let position = 0;
  for (const chip of chips) {
    const name = chip.pronoun ? `${chip.pronoun}, from the ${chip.origin}` : "A pronoun may be missing";
    const title = chip.probability ? `${name}: ${percent(chip.probability)}` : name;
    const className = `chip ${chip.origin}${chip.unsure ? " unsure" : ""}${chip.here ? " here" : ""}`;
    const properties = { className, title, tabIndex: -1, "aria-label": title, "data-offset": chip.offset };
    parts.push(stretch(position, chip.offset), make("button", properties, chip.pronoun ?? "？"));
    position = chip.offset;
  }
  return [...parts, stretch(position)];
}

function english(row) {
  if (isWaiting(row)) return make("div", { className: "english waiting" }, "Translating…");
  const characters = [...row.english];
  const parts = [];
  let position = 0;
  for (const { offset, end } of row.findings) {
    if (offset < position || offset === end) continue;
    parts.push(characters.slice(position, offset).join(""));
    parts.push(make("mark", {}, characters.slice(offset, end).join("")));
    position = end;
  }
  return make("div", { className: "english" }, ...parts, characters.slice(position).join(""));
}

function notes(row) {
  const note = (kind, ...children) => make("p", { className: `note ${kind}` }, ...children);
  const action = (label, data) => make("button", { tabIndex: -1, ...data }, label);
  const found = row.findings.map((finding, index) => {
    const change = finding.old ? `${finding.old} → ${finding.new}` : `${finding.new} is missing`;
    const fix = finding.old ? action("Fix", { "data-finding": index }) : null;
    return note("bad", `${change}: ${finding.reason} (${percent(finding.probability)})`, fix);
  });
  return [
    ...found,
    ...row.warnings.map((warning) => note("", warning)),
    row.failure && note("bad", row.failure, action("Retry", { "data-command": "retry" })),
    !row.hasRoom && note("", "The English file has nothing for this line."),
  ].filter(Boolean);
}

// Moving

function select(id, block = "center") {
  elements.get(current)?.classList.remove("current");
  current = id;
  elements.get(id).classList.add("current");
  elements.get(id).scrollIntoView({ block });
}

/** The next row in that direction that passes `test`. */
function neighbour(step, test, wraps) {
  const all = [...rows.values()];
  if (step < 0) all.reverse();
  const at = all.findIndex((row) => row.id === current);
  return [...all.slice(at + 1), ...(wraps ? all.slice(0, at) : [])].find(test);
}

function move(step) {
  const isFiltered = $("#rows").classList.contains("filtered");
  const row = neighbour(step, (row) => !isFiltered || row.doubtful || row.done, false);
  if (row) select(row.id, "nearest");
}

function toDoubt(step) {
  const row = neighbour(step, isLeft, true);
  if (row) select(row.id);
  else toast(summary.pending ? "No other doubtful line so far." : "No other doubtful line. S saves.");
}

// Typing English

function startEditing() {
  const row = rows.get(current);
  if (editor) return editor.area.focus();
  if (!row.hasRoom) return toast("The English file has no place for this line.");
  const area = make("textarea", { value: row.english, rows: 2, "aria-label": "English" });
  const own = { id: row.id, area, seen: row.english, sent: row.english, typing: `${Math.random()}` };
  editor = own;
  elements.get(row.id).querySelector(".english").replaceWith(area);
  area.addEventListener("input", () => {
    clearTimeout(own.timer);
    own.timer = setTimeout(() => sendTyped(own), TYPING_PAUSE);
  });
  area.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    $("#lines").focus();
  });
  area.addEventListener("blur", () => document.activeElement !== area && stopEditing(own));
  area.focus();
  area.setSelectionRange(area.value.length, area.value.length);
}

const typed = (own) => ({ english: own.area.value, seen: own.seen, typing: own.typing });

/** False if it couldn't be stored. */
async function sendTyped(own) {
  clearTimeout(own.timer);
  const text = own.area.value;
  if (text === own.sent) return true;
  const answer = await send(`rows/${own.id}/english`, () => typed(own));
  if (answer) own.sent = text;
  if (answer) own.seen = rows.get(own.id).english;
  return Boolean(answer);
}

async function stopEditing(own) {
  editor = null;
  if (await sendTyped(own)) return drawRow(rows.get(own.id));
  // What was typed stays on show. Having been told, the person may send it again.
  own.seen = rows.get(own.id).english;
  if (editor) return toast(`Not kept: ${own.area.value}`);
  select(own.id);
  drawRow(rows.get(own.id));
  startEditing();
  editor.area.value = own.area.value;
}

addEventListener("pagehide", () => {
  if (editor && editor.area.value !== editor.sent) post(`rows/${editor.id}/english`, typed(editor), true);
});

// Choosing a pronoun

function likeliestEmptyPlace(row) {
  const empty = Object.keys(row.rivals).filter((at) => !row.chips.some((x) => x.offset === +at));
  return +(empty.sort((a, b) => row.rivals[b][0][1] - row.rivals[a][0][1])[0] ?? 0);
}

function pick(offset) {
  const row = rows.get(current);
  place = Math.max(0, Math.min(offset, [...row.text].length));
  const own = row.chips.find((chip) => chip.offset === place);
  const here = { offset: place, origin: "gap", ...own, here: true };
  const chips = [...row.chips.filter((chip) => chip !== own), here].sort((a, b) => a.offset - b.offset);
  $("#picker-line").replaceChildren(...chinese(row, chips));
  $("#picker-english").textContent = row.english;
  const rivals = (row.rivals[place] ?? []).map(([pronoun, probability], index) =>
    make(
      "button",
      { "data-pronoun": pronoun, "data-key": index + 1 },
      make("kbd", {}, `${index + 1}`),
      make("span", { lang: SCRIPT }, pronoun),
      make("progress", { max: 1, value: probability, "aria-hidden": true }),
      make("span", {}, percent(probability)),
    ),
  );
  const none = make("p", { className: "hint" }, "The model expects no pronoun here.");
  $("#rivals").replaceChildren(...(rivals.length ? rivals : [none]));
  $("#remove").disabled = !own;
  if (!$("#picker").open) $("#picker").showModal();
  $("#picker").focus();
  $("#picker .here").scrollIntoView({ block: "nearest" });
}

function pickOther(step) {
  const offsets = rows.get(current).chips.map((chip) => chip.offset);
  if (step < 0) offsets.reverse();
  pick(offsets.find((offset) => step * (offset - place) > 0) ?? offsets[0] ?? place);
}

/** The chip that was clicked, or the nearest place between two characters. */
function clickedOffset(event) {
  const chip = event.target.closest(".chip");
  if (chip) return +chip.dataset.offset;
  const stretch = event.target.closest("[data-start]");
  if (!stretch?.firstChild) return null;
  const range = document.createRange();
  let [offset, unit] = [+stretch.dataset.start, 0];
  for (const character of stretch.textContent) {
    range.setStart(stretch.firstChild, unit);
    range.setEnd(stretch.firstChild, (unit += character.length));
    const box = range.getBoundingClientRect();
    if (event.clientY <= box.bottom && event.clientX < box.left + box.width / 2) break;
    offset += 1;
  }
  return offset;
}

// The cast

function entryForm(entry, isListed) {
  const genders = { f: "woman", m: "man", "": isListed ? "term" : "unknown" };
  const options = Object.entries(genders).map(([value, label]) =>
    make("option", { value, selected: value === entry.gender }, label),
  );
  const gender = make("select", { "aria-label": `Gender of ${entry.name}` }, ...options);
  const spelling = make("input", { value: entry.english, "aria-label": `Spelling of ${entry.name}` });
  const label = `${isListed ? "Remove" : "Add"} ${entry.name}`;
  const button = make("button", { type: "button", "aria-label": label }, isListed ? "✕" : "Add");
  const title = entry.count ? counted(entry.count, "mention") : entry.name;
  const name = make("span", { lang: SCRIPT, title }, entry.name);
  const store = () => send("cast", { name: entry.name, gender: gender.value, english: spelling.value });
  button.onclick = isListed ? () => send("cast/remove", { name: entry.name }) : store;
  return make("div", { className: "entry", onchange: store }, name, gender, spelling, button);
}

function drawCast() {
  const focused = document.activeElement.closest("#entries, #found") && document.activeElement;
  const listed = new Set(summary.cast.map((entry) => entry.name));
  const found = (foundNames ?? []).filter((entry) => !listed.has(entry.name));
  for (const form of document.querySelectorAll("#entries .entry, #found .entry")) form.onchange = null;
  $("#entries").replaceChildren(...summary.cast.map((entry) => entryForm(entry, true)));
  $("#found").replaceChildren(...found.map((entry) => entryForm(entry, false)));
  $("#found-title").hidden = !found.length;
  if (!focused) return;
  const twin = [...$("#cast").querySelectorAll("[aria-label]")].find((x) => x.ariaLabel === focused.ariaLabel);
  (twin ?? $("#new-entry input")).focus();
  if (twin?.tagName === "INPUT") twin.value = focused.value;
}

async function toggleCast() {
  const isOpening = $("#cast").hidden;
  $("#cast").hidden = !isOpening;
  $("#cast-button").ariaPressed = isOpening;
  if (!isOpening) return $("#lines").focus();
  $("#cast select").focus();
  if (foundNames) return;
  foundNames = (await (await fetch(address("names"))).json()).names;
  drawCast();
}

$("#new-entry").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await send("cast", Object.fromEntries(new FormData(event.target)))) event.target.reset();
});

// Commands

async function save(kind) {
  if (editor) await sendTyped(editor);
  const answer = await send("save", { kind });
  if (!answer) return;
  const untranslated = [...rows.values()].filter((x) => !x.english && x.author === "translator").length;
  const remarks = [
    untranslated && `${counted(untranslated, "line")} still in Chinese.`,
    answer.left && `${counted(answer.left, "doubtful line")} left.`,
  ];
  toast([`Saved ${answer.path}.`, ...remarks].filter(Boolean).join(" "));
}

function fix(index) {
  const row = rows.get(current);
  const finding = index ?? row.findings.findIndex((finding) => finding.old);
  if (finding < 0) toast("There is nothing to fix here. E edits the English.");
  else send(`rows/${row.id}/fix`, { finding, seen: row.english });
}

const COMMANDS = {
  down: () => move(1),
  up: () => move(-1),
  next: () => toDoubt(1),
  previous: () => toDoubt(-1),
  accept() {
    if (rows.get(current).failure) return toast("This line failed. T tries again, and E lets you type it.");
    send(`rows/${current}/done`, { done: true });
    toDoubt(1);
  },
  pronoun() {
    const row = rows.get(current);
    pick((row.chips.find((chip) => chip.unsure) ?? row.chips[0])?.offset ?? likeliestEmptyPlace(row));
  },
  add: () => pick(likeliestEmptyPlace(rows.get(current))),
  edit: startEditing,
  fix: () => fix(),
  translate: () => (rows.get(current).failure ? send("retry") : send(`rows/${current}/translate`)),
  retry: () => send("retry"),
  why() {
    // A new frame, so that the last row's page doesn't show meanwhile, or enter the history.
    const frame = $("#why iframe");
    frame.replaceWith(make("iframe", { title: frame.title, src: address(`why/${current}`) }));
    $("#why").showModal();
  },
  async undo() {
    const answer = await send("undo");
    if (answer?.row != null) select(answer.row, "nearest");
  },
  filter() {
    $("#filter").ariaPressed = $("#rows").classList.toggle("filtered");
    drawSummary();
    select(isLeft(rows.get(current)) ? current : (neighbour(1, isLeft, true)?.id ?? current));
  },
  cast: toggleCast,
  save: () => save("english"),
  more: () => $("#more").showModal(),
};
const KEYS = {
  ArrowDown: "down", j: "down", ArrowUp: "up", k: "up", n: "next", N: "previous", Enter: "accept",
  p: "pronoun", a: "add", e: "edit", f: "fix", t: "translate", w: "why", u: "undo",
  d: "filter", c: "cast", s: "save", S: "more",
};
const PICKER_KEYS = {
  ArrowLeft: () => pick(place - 1),
  ArrowRight: () => pick(place + 1),
  ArrowUp: () => pickOther(-1),
  ArrowDown: () => pickOther(1),
};

/** As the keys are labelled, whatever Caps Lock or a Chinese input method makes of them. */
function keyOf(event) {
  const typed = event.key === "Process" ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  if (typed.length > 1) return typed;
  return event.shiftKey ? typed.toUpperCase() : typed.toLowerCase();
}

function actionFor(event) {
  const key = keyOf(event);
  const dialog = $("dialog[open]");
  const isTyping = event.target.matches("input, textarea, select");
  if (event.ctrlKey || event.metaKey) {
    return key === "s" ? COMMANDS.save : key === "z" && !isTyping && !dialog ? COMMANDS.undo : null;
  }
  if (event.altKey) return null;
  if (dialog) {
    const button = [...dialog.querySelectorAll("[data-key]")].find((x) => x.dataset.key === key);
    return button ? () => button.click() : dialog.id === "picker" && PICKER_KEYS[key];
  }
  if (key === "Escape" && !$("#cast").hidden) return toggleCast;
  if (isTyping || (key === "Enter" && event.target.matches("button"))) return null;
  return COMMANDS[KEYS[key]];
}

document.addEventListener("keydown", (event) => {
  const action = summary && !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

function clickInDialog(event, dialog) {
  const data = event.target.closest("button")?.dataset ?? {};
  const offset = event.target.closest("#picker-line") ? clickedOffset(event) : null;
  if (offset !== null) return pick(offset);
  if ("pronoun" in data) send(`rows/${current}/pronoun`, { offset: place, pronoun: data.pronoun });
  else if (data.kind) save(data.kind);
  else if (!("close" in data)) return;
  dialog.close();
  $("#lines").focus();
}

function clickInRow(event, row) {
  const { target } = event;
  if (row.id !== current) select(row.id, "nearest");
  if (target.closest("[data-finding]")) fix(+target.dataset.finding);
  else if (target.closest(".tick")) send(`rows/${row.id}/done`, { done: !row.done });
  else if (!getSelection().isCollapsed) return; // the text is being copied
  else if (target.closest(".english")) startEditing();
  else if (target.closest(".chinese") && clickedOffset(event) !== null) pick(clickedOffset(event));
}

document.addEventListener("click", (event) => {
  if (!summary) return;
  const dialog = event.target.closest("dialog");
  if (dialog) return clickInDialog(event, dialog);
  // Enter must go on meaning "accept", and not press the last button again.
  if (event.detail && event.target.closest("header button, footer button, .row button")) $("#lines").focus();
  const row = event.target.closest(".row");
  if (row) clickInRow(event, rows.get(+row.dataset.id));
  COMMANDS[event.target.closest("[data-command]")?.dataset.command]?.();
});

followChanges();
