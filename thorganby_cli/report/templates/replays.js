// A replay is unpacked into its frame when its link is first followed. The frame then takes the keys.
const opened = new Map();

async function showReplay() {
  const replay = document.querySelector(".replay:target");
  if (!replay) return;
  if (opened.has(replay)) return opened.get(replay).contentWindow?.focus();
  const frame = document.createElement("iframe");
  opened.set(replay, frame);
  const packed = Uint8Array.from(atob(replay.dataset.page), (char) => char.charCodeAt(0));
  const page = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  frame.title = "Replay";
  frame.src = URL.createObjectURL(new Blob([await new Response(page).text()], { type: "text/html" }));
  frame.onload = () => frame.contentWindow.focus();
  replay.append(frame);
}
addEventListener("hashchange", showReplay);
addEventListener("load", showReplay);
