// The card that offers the latest call as a command.

import { announce, byId } from "./dom.js";

const CONFIRMATION_MS = 1500;

/** @param {string} command */
export function showCommand(command) {
  byId("command", HTMLElement).textContent = command;
}

export async function copyCommand() {
  const [command, button] = [byId("command", HTMLElement), byId("copy", HTMLButtonElement)];
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
    announce("The command is copied.");
  } catch {
    // A page on plain HTTP has a clipboard only on localhost.
    getSelection()?.selectAllChildren(command);
    button.textContent = "Selected";
    announce("The command is selected, ready to copy.");
  }
  setTimeout(() => (button.textContent = "Copy"), CONFIRMATION_MS);
}
