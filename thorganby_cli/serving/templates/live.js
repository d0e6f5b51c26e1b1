// Shows what the server sends, and sends back what is tapped. It knows no rule of any game.
const POLL_MS = 200, TIMEOUT_MS = 8000, FINGER_PX = 44;
// A button that writes sleeps for this long when it appears, so that a tap meant for another cannot press it.
const SLEEP_MS = 400;
const byId = id => document.getElementById(id);
const shown = {}, history = [];
let version = "", round = 0, seat = null, draft = null, marks = { offered: [], chosen: [] };
let queue = Promise.resolve(), isActing = false;

async function request(path, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(`${location.pathname}/${path}`, { ...post, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new Error(await response.text());
    const answer = await response.json();
    byId("offline").hidden = true;
    return answer;
  } catch (error) {
    byId("offline").hidden = false;
    throw error;
  }
}

// Requests go one at a time, so that each tap builds on the one before it.
const inTurn = job => (queue = queue.then(job).catch(() => {}));

// An act without the version that it was offered in, which changes whenever anyone moves.
const meaning = button => JSON.stringify({ ...JSON.parse(button.dataset.act), seen: "" });

function put(id, html) {
  if (shown[id] === html) return;
  const element = byId(id), awake = new Set([...element.querySelectorAll("button[data-act]:enabled")].map(meaning));
  element.innerHTML = shown[id] = html;
  for (const button of element.querySelectorAll("button[data-act]")) {
    button.disabled = !awake.has(meaning(button));
    setTimeout(() => (button.disabled = false), SLEEP_MS);
  }
}

function fit() {
  const own = document.querySelector("[data-own]")?.dataset.own;
  document.querySelectorAll(".players > .card").forEach((card, index) => card.classList.toggle("own", `${index}` === own));
  document.querySelectorAll(".view").forEach((view, index) => {
    const area = view.querySelector(".area"), spot = area.querySelector(".spot");
    view.classList.toggle("own", `${index - 1}` === own);
    view.classList.toggle("empty", !spot);
    if (!spot) return;
    const box = area.viewBox.baseVal;
    area.style.setProperty("--wide", box.width);
    area.style.setProperty("--least", FINGER_PX / spot.querySelector("use").getBBox().width);
  });
}

function mark(scrolls) {
  for (const spot of document.querySelectorAll("[data-place]")) {
    for (const kind in marks) spot.classList.toggle(kind, marks[kind].includes(spot.dataset.place));
  }
  const seen = spot => {
    const { top, bottom } = spot.getBoundingClientRect(), main = document.querySelector("main").getBoundingClientRect();
    return top >= main.top && bottom <= main.bottom;
  };
  const offered = [...document.querySelectorAll(".offered")];
  if (scrolls && offered.length && !offered.some(seen)) offered[offered.length >> 1].scrollIntoView({ block: "center" });
}

async function refresh(tap = {}) {
  const answer = await request("view", { seen: version, seat, draft, round, ...tap });
  const panes = () => [...document.querySelectorAll(".pane")];
  const scrolled = panes().map(pane => [pane.scrollWidth, pane.scrollLeft]);
  if (JSON.stringify(answer.draft) !== JSON.stringify(draft) && (tap.place || tap.name)) history.push(draft);
  if (!answer.draft) history.length = 0;
  ({ version, round, draft } = answer);
  marks = { offered: answer.offered, chosen: answer.chosen };
  for (const id in answer.parts) put(id, answer.parts[id]);
  fit();
  panes().forEach((pane, index) => {
    const [width, left] = scrolled[index] ?? [];
    const hidden = pane.scrollWidth - pane.clientWidth; // if that is little, it is only the rows' labels
    pane.scrollLeft = width === pane.scrollWidth ? left : hidden < FINGER_PX ? hidden : hidden / 2;
  });
  document.body.classList.toggle("drafting", Boolean(draft));
  mark(!tap.place);
}

function act(fields, form) {
  if (isActing) return;
  isActing = true;
  const body = { seat, act: { seen: version, round, ...fields } };
  inTurn(async () => {
    try {
      const { message } = await request("act", body);
      put("message", message);
      if (!message) form?.reset();
      draft = null;
      put("rule", "");
    } catch {
      put("message", '<p class="caution error">No answer came. Once the page is up to date, see whether it was entered.</p>');
      setTimeout(() => put("message", ""), TIMEOUT_MS);
    } finally {
      isActing = false;
    }
    await refresh();
  });
}

function step(change, tap) {
  inTurn(() => {
    change();
    put("message", "");
    if (!tap) put("rule", "");
    return refresh(tap);
  });
}

document.addEventListener("click", ({ target }) => {
  const named = target.closest("[data-steps]:not(g)")?.querySelector("[data-name]");
  const { dataset } = named ?? target.closest("button[data-act], [data-draft], [data-back], [data-seat], [data-place], #rule") ?? {};
  if (!dataset) return;
  if (dataset.act) act(JSON.parse(dataset.act));
  else if (dataset.draft) step(() => { history.push(draft); draft = JSON.parse(dataset.draft); });
  else if ("back" in dataset) step(() => { draft = history.pop() ?? null; });
  else if (dataset.seat) step(() => { seat = seat === +dataset.seat ? null : +dataset.seat; draft = null; version = ""; });
  else if (dataset.place || dataset.name) step(() => {}, { place: dataset.place, name: dataset.name });
  else put("rule", "");
});

document.addEventListener("submit", event => {
  event.preventDefault();
  const form = event.target, fields = JSON.parse(form.dataset.act);
  for (const input of form.querySelectorAll("input:not([type=radio]), input:checked")) {
    const value = input.type === "number" || "number" in input.dataset ? +input.value : input.value;
    (input.dataset.in ? (fields[input.dataset.in] ??= {}) : fields)[input.name] = value;
  }
  act(fields, form);
});

async function poll() {
  try {
    if (!document.hidden && (await request("version")) !== version) await inTurn(refresh);
  } catch {
    // The page says that it is out of date, and the next poll tries again.
  }
  setTimeout(poll, POLL_MS);
}
poll();
