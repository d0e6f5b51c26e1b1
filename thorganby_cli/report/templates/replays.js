// The address of a replay is `#replay-3`, and then that replay's own address: `#replay-3&line-42`.
let frame, printed;
let cameFromJournal = false;

async function showReplay() {
  const [id] = location.hash.slice(1).split("&");
  const replay = [...document.querySelectorAll(".replay")].find((each) => each.id === id);
  frame?.remove();
  for (const each of document.querySelectorAll(".replay")) each.classList.toggle("open", each === replay);
  const own = (frame = replay && document.createElement("iframe"));
  if (!replay) return;
  const packed = Uint8Array.from(atob(replay.dataset.page), (char) => char.charCodeAt(0));
  const page = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  if (own !== frame) return; // the reader has moved on
  frame.title = "Replay";
  frame.dataset.prefix = `${id}&`;
  frame.srcdoc = page; // unlike a blob's, its origin is this page's, so that each can reach the other
  frame.onload = () => own.contentWindow.focus(); // it takes the keys
  replay.append(frame);
}

addEventListener("load", showReplay);
addEventListener("hashchange", ({ oldURL }) => {
  cameFromJournal = !oldURL.includes("#replay-");
  showReplay();
});
for (const link of document.querySelectorAll(".replay > p a")) {
  link.addEventListener("click", (event) => {
    if (!cameFromJournal) return;
    event.preventDefault();
    history.back();
  });
}

// A frame is printed as one box that cannot run on over pages, so a copy of its page is printed instead.
addEventListener("beforeprint", () => {
  const page = frame?.contentDocument;
  if (!page?.querySelector("main")) return;
  printed?.remove();
  printed = Object.assign(document.createElement("div"), { className: "printed" });
  printed.attachShadow({ mode: "open" }).append(page.querySelector("style").cloneNode(true), page.body.cloneNode(true));
  document.body.append(printed);
});
addEventListener("afterprint", () => printed?.remove());
