// Starts the page: joins the link to the server, the board and the controls, and draws each frame.
// Python decides and renders everything; no file in this folder knows the rules of chess.

import { Board } from "./board.js";
import { listenToControls } from "./controls.js";
import { listenToKeys } from "./keys.js";
import { Link } from "./link.js";
import { morph } from "./morph.js";
import { listenToPointer } from "./pointer.js";
import { listenToHover } from "./preview.js";
import { runTimers } from "./timer.js";

export function start(root, gradio) {
  const board = new Board(root.querySelector(".board"));
  const link = new Link(gradio, draw, (status) => (root.dataset.status = status));
  const drawn = new WeakMap();

  function draw(frame) {
    root.dataset.tab = frame.tab;
    root.classList.toggle("boardless", !frame.board);
    for (const region of root.querySelectorAll("[data-region]")) {
      const pane = paneOf(region, "shared" in region.dataset ? "all" : frame.tab);
      const html = frame.regions[region.dataset.region] ?? "";
      if (drawn.get(pane) !== html) morph(pane, html);
      drawn.set(pane, html);
    }
    if (frame.board) board.set(frame.board);
    requestAnimationFrame(() => root.querySelectorAll("[data-follow]").forEach(follow));
  }

  // In a frame that grows with its content, as on a Space, 100vh is not the visitor's screen.
  if (window.parent !== window) root.style.setProperty("--screen", `${screen.availHeight - 190}px`);

  const controls = listenToControls(root, link, board);
  listenToPointer(board, (text) => controls.act("move", { text }));
  listenToHover(root, board);
  listenToKeys(root);
  runTimers(root);

  const address = new URL(location.href);
  controls.act("open", { query: address.search });
  // A link is followed once. Left in the address, it would undo later work at every reload.
  for (const name of ["tab", "fen", "moves", "ply", "move"]) address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
}

// Each tab keeps its own pane in a region, so that what was typed there outlives a change of tab.
function paneOf(region, tab) {
  let pane = region.querySelector(`:scope > [data-pane="${tab}"]`);
  if (!pane) {
    pane = region.appendChild(document.createElement("div"));
    pane.dataset.pane = tab;
  }
  for (const other of region.children) other.hidden = other !== pane;
  return pane;
}

// Scrolls a list, but never the page, when its current item or its size changes.
function follow(list) {
  const layout = `${list.dataset.follow} ${list.clientHeight}`;
  if (!list.offsetParent || list.followed === layout) return;
  list.followed = layout;
  const item = list.querySelector("[aria-current]");
  if (item) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  else list.scrollTop = "atStart" in list.dataset ? 0 : list.scrollHeight;
}
