// Keeps a game with each entry of the tab's history, so that Back, Forward and a reload all find theirs.
// An entry holds only a key to session storage, since browsers ration changes to the history itself.

/** Change this with the shape of what is saved: a tab may outlive an upgrade of the server. */
const KEY_PREFIX = "tilepath-1-";

/** @template Saved */
export class TabHistory {
  /** The key of the entry whose game is in play. There is none while a link is being read. @type {string | undefined} */
  #key;

  #snapshot;

  /**
   * @param {object} handlers
   * @param {() => Saved} handlers.snapshot
   * @param {() => void} handlers.onArrive The tab has gone to another entry.
   */
  constructor({ snapshot, onArrive }) {
    this.#snapshot = snapshot;
    addEventListener("pagehide", () => this.#save());
    // A phone may discard a hidden tab with no other warning.
    document.addEventListener("visibilitychange", () => this.#save());
    addEventListener("popstate", () => {
      this.#save();
      this.#key = undefined;
      onArrive();
    });
  }

  /** Whether the present entry is that of the game in play. */
  get isClaimed() {
    return this.#key !== undefined;
  }

  /** Whether Back leads to a game that this one replaced. */
  get hasPrevious() {
    return history.state?.hasPrevious === true;
  }

  /**
   * Takes up what was saved with the present entry, if anything was.
   * @returns {Saved | undefined}
   */
  resume() {
    const key = history.state?.key;
    try {
      const text = key?.startsWith(KEY_PREFIX) && sessionStorage.getItem(key);
      if (!text) return undefined;
      this.#key = key;
      return JSON.parse(text);
    } catch {
      // Storage is forbidden.
      return undefined;
    }
  }

  /** Leaves the game as it stands behind the Back button. What follows happens in a new entry. */
  setAside() {
    if (!this.#key) return;
    this.#save();
    this.#key = newKey();
    history.pushState({ key: this.#key, hasPrevious: true }, "");
  }

  /**
   * Makes the present entry that of the game in play.
   * @param {string} fragment
   */
  claim(fragment) {
    this.#key ??= newKey();
    history.replaceState({ key: this.#key, hasPrevious: this.hasPrevious }, "", fragment);
  }

  #save() {
    if (!this.#key) return;
    try {
      store(this.#key, JSON.stringify(this.#snapshot()));
    } catch {
      // Storage is forbidden, or too small for even this game. The address still has the puzzle.
    }
  }
}

/** Keys sort by age. */
const newKey = () => `${KEY_PREFIX}${Date.now()}-${Math.random()}`;

/**
 * Makes room, if need be, by forgetting the oldest games.
 * @param {string} key
 * @param {string} text
 */
function store(key, text) {
  sessionStorage.removeItem(key);
  const others = Object.keys(sessionStorage).filter((other) => other.startsWith(KEY_PREFIX));
  for (const oldest of others.sort()) {
    try {
      return sessionStorage.setItem(key, text);
    } catch {
      sessionStorage.removeItem(oldest);
    }
  }
  sessionStorage.setItem(key, text);
}
