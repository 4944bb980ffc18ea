// The card that offers a call as a command.

import { copyOnClick } from "./clipboard.js";
import { byId, setText } from "./dom.js";

export class CommandCard {
  #card = byId("grpcurl", HTMLDetailsElement);
  #rpc = byId("rpc", HTMLSelectElement);
  #commandFor;

  /** @param {(rpc: string) => string} commandFor */
  constructor(commandFor) {
    this.#commandFor = commandFor;
    copyOnClick("copy-command", () => commandFor(this.#rpc.value));
    this.#card.addEventListener("toggle", () => this.draw());
    // Any field may be part of the command.
    document.addEventListener("input", () => this.draw());
  }

  draw() {
    if (this.#card.open) setText("command", this.#commandFor(this.#rpc.value));
  }
}
