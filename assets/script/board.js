// Draws the board. A position is the string "placement last-move checked-square", with "-" for none.

import { drawArrows } from "./arrows.js";

const FILES = "abcdefgh";
const SQUARES = [..."87654321"].flatMap((rank) => [...FILES].map((file) => file + rank));

export class Board {
  constructor(element) {
    this.element = element;
    this.view = { path: [], ply: 0, moves: {}, arrows: [], flipped: false };
    this.pieces = new Map();
    this.squares = new Map();
    this.onChange = () => {};
    for (const name of SQUARES) {
      const square = element.querySelector(".squares").appendChild(document.createElement("div"));
      const dark = (FILES.indexOf(name[0]) + Number(name[1])) % 2 === 1;
      square.className = dark ? "square on-dark" : "square on-light";
      Object.assign(square.dataset, { name, file: name[0], rank: name[1] });
      this.squares.set(name, square);
    }
  }

  get position() {
    return this.view.path[this.view.ply];
  }

  // Takes a view from the server: the line on show, the ply in it, the legal moves and the arrows.
  set(view) {
    const before = [this.position, this.view.flipped, Object.keys(this.view.moves).length];
    this.view = view;
    this.element.classList.toggle("flipped", view.flipped);
    this.element.setAttribute("aria-label", view.description);
    const after = [this.position, view.flipped, Object.keys(view.moves).length];
    if (before.some((value, index) => value !== after[index])) {
      this.previewed = null;
      this.mark("pointed", []);
      this.onChange();
    }
    this.draw();
  }

  // These two show the outcome at once. Nothing can be moved until the server has confirmed it.
  goTo(ply) {
    this.set({ ...this.view, ply, moves: {}, arrows: [] });
  }

  play(move) {
    const { path, ply, moves } = this.view;
    const played = [...path.slice(0, ply + 1), moves[move]];
    this.set({ ...this.view, path: played, ply: ply + 1, moves: {}, arrows: [] });
  }

  // Shows another position in place of the real one; null goes back.
  preview(position) {
    if (position === this.previewed) return;
    this.previewed = position;
    this.draw();
  }

  draw() {
    if (!this.position) return;
    const [placement, last, check] = (this.previewed ?? this.position).split(" ");
    const moved = last === "-" ? [] : [last.slice(0, 2), last.slice(2, 4)];
    const previewArrows = moved.length ? [{ move: last, kind: "preview", weight: 0.7 }] : [];
    this.element.dataset.placement = placement;
    this.element.classList.toggle("previewing", Boolean(this.previewed));
    this.place(placement);
    this.mark("last", moved);
    this.mark("check", [check]);
    drawArrows(this, this.previewed ? previewArrows : this.view.arrows);
  }

  mark(kind, names) {
    for (const [name, square] of this.squares) square.classList.toggle(kind, names.includes(name));
  }

  // Column and row on the screen, from the top left.
  locate(name) {
    const [x, y] = [FILES.indexOf(name[0]), 8 - Number(name[1])];
    return this.view.flipped ? [7 - x, 7 - y] : [x, y];
  }

  // Slides the pieces that moved, removes the captured and adds the promoted.
  place(placement) {
    const letters = [...placement.replaceAll("/", "").replace(/\d/g, (n) => " ".repeat(n))];
    const wanted = new Map(SQUARES.map((name, index) => [name, letters[index]]));
    const loose = [...this.pieces].filter(([name, piece]) => wanted.get(name) !== piece.dataset.piece);
    for (const [name] of loose) this.pieces.delete(name);
    for (const [name, letter] of wanted) {
      if (letter === " " || this.pieces.has(name)) continue;
      const [nearest] = loose
        .filter(([, piece]) => piece.dataset.piece === letter)
        .sort(([a], [b]) => this.distance(a, name) - this.distance(b, name));
      if (nearest) loose.splice(loose.indexOf(nearest), 1);
      this.pieces.set(name, nearest?.[1] ?? this.addPiece(letter));
    }
    for (const [, piece] of loose) piece.remove();
    const movable = new Set(Object.keys(this.view.moves).map((move) => move.slice(0, 2)));
    for (const [name, piece] of this.pieces) {
      const [x, y] = this.locate(name);
      piece.dataset.on = name;
      piece.style.setProperty("--x", x);
      piece.style.setProperty("--y", y);
      piece.classList.toggle("movable", movable.has(name));
    }
  }

  addPiece(letter) {
    const piece = document.createElement("div");
    piece.className = "piece";
    piece.dataset.piece = letter;
    return this.element.querySelector(".pieces").appendChild(piece);
  }

  distance(a, b) {
    const [[ax, ay], [bx, by]] = [this.locate(a), this.locate(b)];
    return Math.hypot(ax - bx, ay - by);
  }
}
