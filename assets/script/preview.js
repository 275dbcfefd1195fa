// Hovering or focusing a move shows it on the board; a square's name lights that square.

export function listenToHover(root, board) {
  function point(target) {
    const found = target?.closest("[data-position], [data-squares]");
    board.preview(found?.dataset.position ?? null);
    board.mark("pointed", found?.dataset.squares?.split(" ") ?? []);
  }

  // Only real movement counts: a panel redrawn under a resting mouse must not take the board over.
  root.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && !event.buttons) point(event.target);
  });
  root.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && point(null));
  root.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && point(target));
  root.addEventListener("focusout", () => point(null));

  // A finger cannot hover, so a tap shows what has no other action, until the next tap.
  root.addEventListener("click", ({ target }) => {
    const found = target.closest("[data-position], [data-squares], .on-board");
    point(target.closest("[data-act]") ? null : target);
    if (found) board.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
}
