// Fits the drawings to their panes, shows one area at a time, and answers taps. It knows nothing of any game.
"use strict";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const SMALLEST_TEXT = 11.05; // pixels, at the usual size of 16 for the page's text
const MARGIN = 3;

// Draws an area as large as its pane allows. If it `mayCrop`, it is never so small that its text cannot be read.
function fit(view, largest = 1, mayCrop = true) {
  const area = one(".area", view);
  const pane = area.parentNode;
  const box = area.getBBox();
  const [left, top] = [box.x, box.y].map((edge) => Math.round(edge) - MARGIN);
  const [width, height] = [box.width, box.height].map((length) => Math.round(length) + 2 * MARGIN);
  const text = SMALLEST_TEXT * Math.max(parseFloat(getComputedStyle(document.documentElement).fontSize) / 16, 1);
  const room = Math.min((pane.offsetWidth - 1) / width, (pane.offsetHeight - 1) / height);
  const scale = Math.max(Math.min(room, largest), mayCrop ? text / area.dataset.text : 0);
  view.classList.toggle("empty", !box.width);
  view.classList.toggle("cropped", scale > room);
  area.classList.toggle("roomy", scale * area.dataset.fineText >= text);
  const size = { viewBox: `${left} ${top} ${width} ${height}`, width: `${width * scale}` };
  for (const [name, value] of Object.entries(size)) {
    if (area.getAttribute(name) !== value) area.setAttribute(name, value); // each one lays out all its text again
  }
  area.style.setProperty("--units", width);
}

// Scrolls an area that is larger than its pane to what has just changed, or with `recentres` to its middle.
function bringIntoView(view, recentres) {
  const pane = one(".pane", view);
  const target = all(".new", pane).pop() ?? (recentres ? one(".area", pane) : null);
  if (!target) return;
  const [piece, frame] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
  for (const [start, end, scroll] of [["left", "right", "scrollLeft"], ["top", "bottom", "scrollTop"]]) {
    if (piece[start] < frame[start] || piece[end] > frame[end]) {
      pane[scroll] += (piece[start] + piece[end] - frame[start] - frame[end]) / 2;
    }
  }
}

const hasChanged = (view) => one(".new", view) !== null;

function hideTip() {
  one("#tip").hidden = true;
}

// Touch screens have no hover, and a token is too small to tap, so a tap lists all that is on a square or hex.
document.addEventListener("click", ({ target, clientX, clientY }) => {
  const at = target.closest("[data-at]")?.dataset.at;
  const here = at ? all("[data-at]", target.closest(".area")).filter((each) => each.dataset.at === at) : [];
  const titles = here.filter((each) => !each.closest("[hidden]")).flatMap((each) => all("title", each));
  const tip = one("#tip");
  tip.textContent = titles.map((title) => title.textContent).join("\n");
  tip.hidden = !titles.length;
  tip.style.left = 0;
  const rightmost = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const above = clientY - tip.offsetHeight - 20;
  tip.style.left = `${Math.max(4, Math.min(clientX - tip.offsetWidth / 2, rightmost))}px`;
  tip.style.top = `${above < 0 ? clientY + 20 : above}px`;
});
addEventListener("scroll", hideTip, { capture: true });
