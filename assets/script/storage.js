// Keeps the page's state, an opaque string, in the browser.
// Each window has its own copy; a new window starts from the one that was used last.

const STATE = "glassboard";
const UNSENT = "glassboard.unsent";
const UNREADABLE = "glassboard.unreadable";

// Storage can be full, or blocked inside another site's frame. The game then goes on without it.
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export const load = () => attempt(() => sessionStorage.getItem(STATE) ?? localStorage.getItem(STATE));

export const save = (state) =>
  attempt(() => {
    if (sessionStorage.getItem(STATE) === state) return;
    sessionStorage.setItem(STATE, state);
    localStorage.setItem(STATE, state);
  });

// Actions that the server has not acknowledged. Gradio reloads the page when a server comes back.
export const loadUnsent = () => attempt(() => [...JSON.parse(sessionStorage.getItem(UNSENT))]) ?? [];

export const saveUnsent = (actions) =>
  attempt(() => {
    sessionStorage.removeItem(UNSENT);
    if (actions.length) sessionStorage.setItem(UNSENT, JSON.stringify(actions));
  });

// Keeps a state that the server could not read, such as one saved by a later version.
export const setAside = (state) => attempt(() => localStorage.setItem(UNREADABLE, state));
