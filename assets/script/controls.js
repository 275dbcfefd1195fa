// Turns clicks, choices and forms into actions for the server, and shows its replies.
//
//   data-act, data-args   an action and its arguments; a field adds its own name and value
//   data-ply, data-step   go to a ply of the line on the board, or step along it
//   data-copy, data-link  copy a text, or this page's address with a query

export function listenToControls(root, link, board) {
  const toast = root.querySelector(".toast");
  let toastTimer;

  function say(html, fleeting) {
    clearTimeout(toastTimer);
    toast.innerHTML = html;
    if (fleeting) toastTimer = setTimeout(() => toast.replaceChildren(), 2000);
  }

  async function act(name, args, output) {
    output?.setAttribute("aria-busy", "true");
    const { ok, html, download } = await link.send(name, args);
    output?.removeAttribute("aria-busy");
    for (const stale of root.querySelectorAll("output > p")) stale.remove();
    if (output && !ok) output.insertAdjacentHTML("afterbegin", html);
    else if (output) output.innerHTML = html;
    say(output ? "" : html);
    if (download) saveFile(download);
    return ok;
  }

  function goTo(ply) {
    ply = Math.max(0, Math.min(board.view.path.length - 1, ply));
    if (ply === board.view.ply) return;
    board.goTo(ply);
    act("go_to", { ply });
  }

  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      say('<p class="note">Copied.</p>', true);
    } catch {
      prompt("Copy this:", text); // The clipboard is closed to pages served over plain HTTP.
    }
  }

  const argsOf = (element) => JSON.parse(element.dataset.args ?? "{}");

  root.addEventListener("click", ({ target }) => {
    if (target.closest(".toast")) return say("");
    const control = target.closest(":is(button, rect)[data-act], [data-ply], [data-step], [data-copy], [data-link]");
    if (!control) return;
    const { act: name, ply, step, copy: text, link: query } = control.dataset;
    if (name) act(name, argsOf(control));
    else if (ply) goTo(Number(ply));
    else if (step) goTo(board.view.ply + Number(step));
    else copy(text ?? location.origin + location.pathname + query);
  });

  root.addEventListener("change", ({ target }) => {
    if (target.type === "file") return upload(target);
    if (!target.dataset.act) return;
    const value = target.type === "checkbox" ? target.checked : target.value;
    act(target.dataset.act, { ...argsOf(target), [target.name]: value });
    // What the box said about the last game it read is not about an example.
    if (target.name !== "example") return;
    target.value = "";
    target.form.querySelector("output").replaceChildren();
  });

  root.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const field = form.elements.text;
    const text = field.value;
    if (tooLarge(form, text.length)) return;
    const ok = await act(form.dataset.act, { text }, form.querySelector("output"));
    if (ok && "clear" in form.dataset && field.value === text) field.value = "";
  });

  // A file goes as bytes: its encoding is for the server to work out.
  function upload(input) {
    const { form, files: [file] } = input;
    input.value = "";
    if (!file || tooLarge(form, file.size)) return;
    const reader = new FileReader();
    reader.onload = () => {
      const data = reader.result.split(",")[1] ?? "";
      act("upload", { data }, form.querySelector("output"));
    };
    reader.readAsDataURL(file);
  }

  function tooLarge(form, size) {
    if (!(size > Number(form.dataset.limit))) return false;
    form.querySelector("output").innerHTML = form.dataset.refusal;
    return true;
  }

  return { act };
}

function saveFile({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
