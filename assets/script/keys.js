// Keyboard shortcuts. A key presses the visible control whose data-keys attribute names it.

export function listenToKeys(root) {
  const closeHelp = () => root.querySelector(".masthead details")?.removeAttribute("open");
  root.querySelector(".stage").addEventListener("pointerdown", closeHelp);

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (key === "Escape") closeHelp();
    if (target.matches("textarea, select, input[type=text]")) {
      if (key === "Escape") return target.blur();
      if (key === "Enter" && !event.shiftKey && target.matches("textarea")) {
        event.preventDefault();
        return target.form.requestSubmit();
      }
      // The arrow keys still step through the game from the empty move box.
      if (!(target.dataset.keys && !target.value && key.startsWith("Arrow"))) return;
    }
    const control = [...root.querySelectorAll("[data-keys]")].find(
      (found) => found.dataset.keys.split(" ").includes(key) && !found.closest("[hidden]"),
    );
    if (!control) return;
    event.preventDefault();
    if (control.type === "text") control.focus();
    else control.click();
  });
}
