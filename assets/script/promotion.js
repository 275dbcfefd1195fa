// The choice of piece when a pawn promotes. A click anywhere else, or Escape, takes the move back.

const NAMES = { q: "Queen", n: "Knight", r: "Rook", b: "Bishop" };

export function askPromotion(board, moves, play) {
  const menu = board.element.querySelector(".promotion");
  const square = moves[0].slice(2, 4);
  const [x, y] = board.locate(square);
  const buttons = [...Object.entries(NAMES), [null, "Cancel"]].map(([letter, name], index) => {
    const button = document.createElement("button");
    button.setAttribute("aria-label", name);
    button.style.setProperty("--x", x);
    button.style.setProperty("--y", y === 0 ? index : 7 - index);
    if (!letter) button.textContent = "✕";
    else button.dataset.piece = square[1] === "8" ? letter.toUpperCase() : letter;
    button.value = letter ? moves[0].slice(0, 4) + letter : "";
    return button;
  });
  const choose = ({ target }) => {
    closePromotion(board);
    if (target.value) play(target.value);
  };
  // The tap that opened the menu ends in a click on the queen, so only a fresh press counts.
  let pressed = false;
  menu.onpointerdown = () => (pressed = true);
  menu.onclick = (event) => (pressed || event.detail === 0) && choose(event);
  menu.replaceChildren(...buttons);
  menu.hidden = false;
  buttons[0].focus({ preventScroll: true });
}

export function closePromotion(board) {
  board.element.querySelector(".promotion").hidden = true;
}
