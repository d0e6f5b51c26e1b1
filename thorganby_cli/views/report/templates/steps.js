// Shows what the page lists for one step, and hides the rest. It knows nothing of any game.
"use strict";
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const slider = one("#controls input");
const last = Number(slider.max);
const pane = one("#entries");
const stepOf = (entry) => Number(entry.dataset.step);
const pieces = all("[data-steps]").map((element) => ({
  element,
  spans: element.dataset.steps.split(" ").map((span) => span.split("-").map(Number)),
}));
const entries = all("[data-step]:not(.aside)");
const roundEnds = all("#entries section").map((round) => stepOf(round.lastElementChild));
let step = last;

function show(wanted, entry) {
  step = Math.max(0, Math.min(wanted, last));
  for (const { element, spans } of pieces) {
    element.toggleAttribute("hidden", !spans.some(([from, to = from]) => from <= step && step <= to));
    element.classList.toggle("new", step > 0 && spans.some(([from]) => from === step));
  }
  entry ??= entries[step];
  one("[aria-current]")?.removeAttribute("aria-current");
  entry.setAttribute("aria-current", "step");
  pane.scrollTop = entry.offsetTop - Math.max(pane.clientHeight - entry.offsetHeight, 0) / 2;
  const [line, text] = entry.children;
  const where = `${entry.parentNode.firstElementChild.textContent}, line ${line.textContent}`;
  one("#now").textContent = `${where} \u00b7 ${text.textContent}`;
  slider.value = step;
  slider.setAttribute("aria-valuetext", where);
  for (const end of ["x1", "x2"]) one("#cursor").setAttribute(end, `${last ? (100 * step) / last : 0}%`);
}

const moves = {
  first: () => 0,
  earlier: () => roundEnds.filter((end) => end < step).pop() ?? 0,
  back: () => step - 1,
  next: () => step + 1,
  later: () => roundEnds.find((end) => end > step) ?? last,
  last: () => last,
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
const shiftedKeys = { ArrowLeft: "earlier", ArrowRight: "later" };

function showLine(hash) {
  const entry = /^#line-\d+$/.test(hash) && one(hash);
  if (entry) show(stepOf(entry), entry);
  return entry;
}

function follow(hash) {
  if (showLine(hash)) one("#game").scrollIntoView();
}

document.addEventListener("keydown", (event) => {
  const move = moves[(event.shiftKey ? shiftedKeys : keys)[event.key]];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  if (one("#game").getBoundingClientRect().bottom < 0) return; // further down, Home and End scroll as usual
  event.preventDefault();
  show(move());
});
for (const button of all("[data-go]")) button.addEventListener("click", () => show(moves[button.dataset.go]()));
slider.addEventListener("input", () => show(Number(slider.value)));
pane.addEventListener("click", (event) => {
  const entry = event.target.closest("[data-step]");
  if (!entry || !getSelection().isCollapsed) return;
  event.preventDefault();
  const top = pane.scrollTop;
  showLine(`#${entry.id}`);
  pane.scrollTop = top;
  if (event.target.hash) history.replaceState(null, "", event.target.hash);
});
for (const link of all("#remarks a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    follow(link.hash);
  });
}
for (const type of ["load", "hashchange"]) addEventListener(type, () => follow(location.hash));

document.body.classList.add("live");
one("#controls").hidden = false;
show(last);
