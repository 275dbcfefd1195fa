// The conversation with the server, over one queued Gradio event.
//
// A request carries the saved state and the actions taken since. The server answers with a stream
// of whole frames. Actions wait until the request before them has had its first frame, so none is
// applied to a state that lacks an earlier one, and frames of older requests are dropped.

import { load, loadUnsent, save, saveUnsent, setAside } from "./storage.js";

const PATIENCE_MS = 7000;
const CHARACTERS_READ_PER_MS = 100;

export class Link {
  constructor(gradio, draw, report) {
    Object.assign(this, { gradio, draw, report });
    this.state = load();
    this.turn = 0;
    this.sent = null; // Actions that the server has not acknowledged.
    this.waiting = loadUnsent().map((action) => ({ action, resolve() {}, restored: true }));
    gradio.onFrame((frame) => this.receive(frame));
    addEventListener("online", () => this.request());
    // An action is carried over one reload only, so that a second reload always clears a jam.
    addEventListener("pagehide", () =>
      saveUnsent(this.unacknowledged.filter(({ restored }) => !restored).map(({ action }) => action)),
    );
    addEventListener("pageshow", ({ persisted }) => persisted && saveUnsent([]));
    saveUnsent([]);
  }

  get unacknowledged() {
    return [...(this.sent ?? []), ...this.waiting];
  }

  // Resolves to the server's reply to this action.
  send(name, args) {
    return new Promise((resolve) => {
      this.waiting.push({ action: { name, args }, resolve });
      if (!this.sent) this.request();
      else if (!this.sent.length) this.report("busy"); // It waits behind a poll.
    });
  }

  request(status = "busy") {
    [this.sent, this.waiting] = [this.unacknowledged, []];
    const actions = this.sent.map(({ action }) => action);
    this.report(status);
    this.gradio.request({ turn: ++this.turn, state: this.state, actions });
    this.expectFrame(PATIENCE_MS + JSON.stringify(actions).length / CHARACTERS_READ_PER_MS);
  }

  receive(frame) {
    if (frame?.turn !== this.turn) return;
    if (frame.unreadable && this.sent) setAside(this.state);
    this.state = frame.state;
    save(this.state);
    const answered = this.sent ?? [];
    this.sent = null;
    clearTimeout(this.timer);
    answered.forEach(({ resolve }, index) => resolve(frame.replies[index]));
    if (this.waiting.length) return this.request();
    this.draw(frame);
    this.report(frame.busy ? "busy" : "idle");
    if (frame.busy) this.expectFrame(PATIENCE_MS);
    else if (frame.poll) this.timer = setTimeout(() => this.request("idle"), 1000);
  }

  // A lost request, a full queue and a restarted server all look alike: silence. Ask again.
  expectFrame(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.request("lost"), milliseconds);
  }
}
