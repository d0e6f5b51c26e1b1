
// Stepping: shows what the page lists for one step, and hides the rest.
const slider = one("#controls input");
const last = Number(slider.max);
const ledger = one("#entries");
const game = one("#game");
const filters = all("#ledger select");
const views = all(".view");
const stepOf = (entry) => Number(entry.dataset.step);
const pieces = all("[data-steps]").map((element) => ({
  element,
  spans: element.dataset.steps.split(" ").map((span) => span.split("-").map(Number)),
}));
const entries = all("[data-step]");
const stepEntries = entries.filter((entry) => !entry.matches(".aside"));
const roundEnds = JSON.parse(game.dataset.roundEnds);
let current = stepEntries[last];
let shownView = views[0];

const tabs = views.map((view) => {
  const tab = document.createElement("button");
  tab.append(...one("h3", view).cloneNode(true).childNodes);
  tab.addEventListener("click", () => showView(view));
  return tab;
});

function showView(wanted) {
  shownView = wanted;
  views.forEach((view, index) => {
    view.classList.toggle("shown", view === wanted);
    tabs[index].setAttribute("aria-pressed", view === wanted);
    tabs[index].classList.toggle("changed", hasChanged(view));
  });
}

// The board fills the window below the heading. If that is too little, it fills it with the heading scrolled away.
function layOut(recentres) {
  const top = one(".pane").getBoundingClientRect().top;
  const room = innerHeight - top - scrollY;
  const underControls = innerHeight - top + game.getBoundingClientRect().top;
  game.style.setProperty("--room", `${(room > innerHeight * 0.4 ? room : underControls) - 12}px`);
  for (const view of views) fit(view);
  for (const view of views) bringIntoView(view, recentres);
}

function show(entry) {
  const step = stepOf(entry);
  const isJump = Math.abs(step - stepOf(current)) !== 1;
  current = entry;
  for (const { element, spans } of pieces) {
    element.toggleAttribute("hidden", !spans.some(([from, to = from]) => from <= step && step <= to));
    element.classList.toggle("new", step > 0 && spans.some(([from]) => from === step));
  }
  one("[aria-current]")?.removeAttribute("aria-current");
  entry.setAttribute("aria-current", "step");
  const [line, text, events] = entry.children;
  const where = `${entry.parentNode.firstElementChild.textContent}, line ${line.textContent}`;
  one("#now").firstChild.textContent = where;
  one("#now").lastChild.textContent = ` \u00b7 ${text.textContent}`;
  one("#move ul").replaceChildren(...(events?.cloneNode(true).children ?? []));
  if (entry.hidden) for (const part of all("#move [hidden]")) part.hidden = false;
  one("#move").scrollTop = 0;
  slider.value = step;
  slider.setAttribute("aria-valuetext", where);
  for (const end of ["x1", "x2"]) one("#cursor").setAttribute(end, `${last ? (100 * step) / last : 0}%`);
  hideTip();
  layOut(isJump);
  const candidates = [shownView, ...views];
  showView(candidates.find(hasChanged) ?? candidates.find((view) => !view.matches(".empty")) ?? shownView);
  ledger.scrollTop = entry.offsetTop - Math.max(ledger.clientHeight - entry.offsetHeight, 0) / 2;
}

// Narrows the ledger as `replay --player --good` does.
function narrow() {
  const [seat, good] = filters.map((filter) => filter.value);
  const concerns = (element) => !seat || element.dataset.seat === seat;
  for (const entry of entries) {
    const events = all("li", entry);
    for (const event of events) {
      const changes = all("span", event);
      for (const each of changes) each.hidden = !concerns(each) || (good && each.dataset.good !== good);
      const isTheirs = !good && concerns("seat" in event.dataset ? event : entry);
      event.hidden = !isTheirs && changes.every((each) => each.hidden);
    }
    const isCounted = !good || JSON.parse(entry.dataset.counted ?? "[]").includes(good);
    entry.hidden = !(concerns(entry) && isCounted) && events.every((event) => event.hidden);
  }
  for (const round of all("section", ledger)) round.hidden = !one("div:not([hidden])", round);
  one("#no-match").hidden = entries.some((entry) => !entry.hidden);
  const chosen = filters.filter((filter) => filter.value).map((filter) => filter.selectedOptions[0].text);
  one("#following").hidden = !chosen.length;
  one("#following").textContent = `Following ${chosen.join("'s ")} \u00d7`;
}

function go(entry) {
  show(entry);
  writeAddress();
}

// The address is `#line-42`, then any filters and section: `&seat=0&good=logs&at=score`.
// It is always replaced, so that Back leaves the replay. Within a folder's page, it is the end of that page's.
const prefix = frameElement?.dataset.prefix ?? "";
const addressed = prefix ? parent : window;

function writeAddress(section) {
  const chosen = [...filters.map(({ name, value }) => [name, value]), ["at", section]].filter(([, value]) => value);
  const hash = `#${prefix}${current.id}${chosen.length ? "&" : ""}${new URLSearchParams(chosen)}`;
  if (hash !== addressed.location.hash) addressed.history.replaceState(null, "", hash);
}

function readAddress() {
  const address = addressed.location.hash.slice(1 + prefix.length);
  const [id] = address.split("&");
  const entry = id ? entries.find((each) => each.id === id) : stepEntries[last];
  if (!entry) return; // it names only a section
  const chosen = new URLSearchParams(address);
  for (const filter of filters) {
    filter.value = chosen.get(filter.name) ?? "";
    filter.selectedIndex = Math.max(filter.selectedIndex, 0);
  }
  narrow();
  show(entry);
  if (!id) return; // the page opens at its heading, which has the result and any error
  const section = document.getElementById(chosen.get("at"));
  // The browser scrolls to the ledger's line first.
  requestAnimationFrame(() => (section ? section.scrollIntoView() : showBoard()));
}

const isBoardCutOff = () => one(".areas").getBoundingClientRect().bottom > innerHeight;

function showBoard() {
  scrollTo(0, 0);
  if (isBoardCutOff()) game.scrollIntoView();
}

const listedSteps = () => stepEntries.filter((entry) => !entry.hidden).map(stepOf);
const moves = {
  first: () => 0,
  earlier: (step) => roundEnds.filter((end) => end < step).pop() ?? 0,
  back: (step) => listedSteps().filter((each) => each < step).pop() ?? step,
  next: (step) => listedSteps().find((each) => each > step) ?? step,
  later: (step) => roundEnds.find((end) => end > step) ?? last,
  last: () => last,
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
const shiftedKeys = { ArrowLeft: "earlier", ArrowRight: "later" };

function move(name) {
  go(stepEntries[moves[name](stepOf(current))]);
  if (isBoardCutOff()) showBoard();
}

document.addEventListener("keydown", (event) => {
  const name = (event.shiftKey ? shiftedKeys : keys)[event.key];
  if (!name || event.altKey || event.ctrlKey || event.metaKey) return;
  if (game.getBoundingClientRect().bottom < 0) return; // further down, Home and End scroll as usual
  event.preventDefault();
  move(name);
});
for (const button of all("[data-go]")) button.addEventListener("click", () => move(button.dataset.go));
slider.addEventListener("input", () => show(stepEntries[slider.value]));
slider.addEventListener("change", () => go(current));
ledger.addEventListener("click", (event) => {
  const entry = event.target.closest("[data-step]");
  event.preventDefault();
  if (!entry || !getSelection().isCollapsed) return;
  const top = ledger.scrollTop;
  go(entry);
  ledger.scrollTop = top;
  if (one(".areas").getBoundingClientRect().top < 0) showBoard();
});
for (const link of all("#remarks a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    go(one(link.hash));
    showBoard();
  });
}
for (const link of all("header a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    writeAddress(link.hash.slice(1));
    one(link.hash).scrollIntoView();
  });
}

function refilter() {
  narrow();
  go(current);
}
for (const filter of filters) filter.addEventListener("change", refilter);
one("#following").addEventListener("click", () => {
  for (const filter of filters) filter.value = "";
  refilter();
});
one("#print").addEventListener("click", () => {
  document.body.classList.add("table-only");
  print();
});
addEventListener("afterprint", () => document.body.classList.remove("table-only"));
addEventListener("resize", () => layOut(false));
for (const type of ["load", "popstate"]) addEventListener(type, readAddress);

if (!prefix) history.scrollRestoration = "manual";
document.body.classList.add("live");
if (views.length > 1) one(".tabs").append(...tabs);
for (const part of all(".scripted")) part.hidden = false;
show(current);
