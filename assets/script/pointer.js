// Moving by mouse or finger: drag a piece, or tap it and then its square.

import { askPromotion, closePromotion } from "./promotion.js";

const DRAG_PIXELS = 4;

export function listenToPointer(board, onMove) {
  const { element } = board;
  let selected = null;
  let drag = null;

  const movesFrom = (from) => Object.keys(board.view.moves).filter((move) => move.startsWith(from));

  function select(name) {
    selected = name;
    const targets = name ? movesFrom(name).map((move) => move.slice(2, 4)) : [];
    element.classList.toggle("choosing", Boolean(name));
    board.mark("selected", [name]);
    board.mark("target", targets);
    board.mark("capture", targets.filter((target) => board.pieces.has(target)));
  }

  function squareAt({ clientX, clientY }) {
    return document
      .elementsFromPoint(clientX, clientY)
      .find((found) => found.classList.contains("square"))?.dataset.name;
  }

  function tryMove(to) {
    const moves = selected && to ? movesFrom(selected + to) : [];
    if (!moves.length) return false;
    select(null);
    const play = (move) => {
      board.play(move);
      onMove(move);
    };
    if (moves.length === 1) play(moves[0]);
    else askPromotion(board, moves, play);
    return true;
  }

  function release() {
    const piece = drag?.piece;
    drag = null;
    board.mark("over", []);
    if (!piece) return;
    piece.style.translate = "";
    piece.getBoundingClientRect(); // Lands the piece before its transition comes back.
    piece.classList.remove("dragged");
  }

  function cancel() {
    release();
    select(null);
    closePromotion(board);
  }

  board.onChange = cancel;
  element.addEventListener("pointercancel", cancel);
  addEventListener("keydown", ({ key }) => key === "Escape" && cancel());

  element.addEventListener("pointerdown", (event) => {
    if (event.target.closest(".promotion")) return;
    if (event.button !== 0 || !event.isPrimary) return cancel();
    board.preview(null);
    const name = squareAt(event);
    if (tryMove(name)) return;
    const again = name === selected;
    select(name && movesFrom(name).length ? name : null);
    if (!selected) return;
    drag = { piece: board.pieces.get(name), x: event.clientX, y: event.clientY, again };
    element.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    if (!drag) return;
    drag.moved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > DRAG_PIXELS;
    if (!drag.moved) return;
    const { left, top, width } = element.getBoundingClientRect();
    const [x, y] = [event.clientX - left - width / 16, event.clientY - top - width / 16];
    drag.piece.classList.add("dragged");
    drag.piece.style.translate = `${x}px ${y}px`;
    board.mark("over", [squareAt(event)]);
  });

  element.addEventListener("pointerup", (event) => {
    if (!drag) return;
    const { again, piece, moved } = drag;
    const name = squareAt(event);
    drag = null;
    if (!tryMove(name) && (name !== selected || again)) select(null);
    if (moved) drag = { piece };
    release();
  });
}
