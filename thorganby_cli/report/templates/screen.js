
// A page on file:// cannot fetch, so it loads itself in a hidden frame, and that copy sends its contents back.
const RELOAD_MS = 300;
const RETRY_MS = 3000; // if the copy does not answer
const SMALLEST_CARDS = 0.5;
let contents = one("main").innerHTML;
let frame, timer;

function layOut() {
  const [shared, ...homes] = all(".view");
  const changed = homes.filter(hasChanged);
  for (const view of [shared, ...(changed.length === 1 ? changed : [])]) view.classList.add("shown");
  for (const view of all(".view")) fit(view, 2, false);
  for (const view of all(".view.shown")) fit(view, 2, false); // an empty area has now given up its room
  for (const part of all(".beside, #move")) {
    for (let size = 1; size >= SMALLEST_CARDS; size -= 0.05) {
      part.style.fontSize = `max(${size}em, 11px)`;
      const isTooWide = all(".card", part).some((card) => card.scrollWidth > card.clientWidth);
      if (part.scrollHeight <= part.clientHeight && !isTooWide) break;
    }
  }
}

function reloadAfter(wait) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    frame?.remove();
    frame = Object.assign(document.createElement("iframe"), { hidden: true, name: "copy" });
    frame.src = `${location.href.split(/[?#]/)[0]}?${Date.now()}`;
    document.body.append(frame);
    reloadAfter(RETRY_MS);
  }, wait);
}

if (window.name === "copy" && parent !== window) {
  parent.postMessage({ contents, title: document.title, style: one("style").textContent }, "*");
} else {
  addEventListener("message", ({ source, data }) => {
    if (source !== frame?.contentWindow) return;
    if (data.style !== one("style").textContent) location.reload(); // it is now another game's page
    if (data.contents !== contents) {
      one("main").innerHTML = contents = data.contents;
      document.title = data.title;
      layOut();
    }
    reloadAfter(RELOAD_MS);
  });
  addEventListener("resize", layOut);
  document.body.classList.add("live");
  layOut();
  reloadAfter(RELOAD_MS);
}
