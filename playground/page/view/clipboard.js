// Buttons that copy text.

import { announce, byId } from "./dom.js";

const CONFIRMATION_MS = 1500;

/**
 * @param {string} id
 * @param {() => string} text
 */
export function copyOnClick(id, text) {
  const button = byId(id, HTMLButtonElement);
  const name = button.textContent;
  button.addEventListener("click", async () => {
    button.textContent = (await copy(text())) ? "Copied" : "Not copied";
    announce(`${button.textContent}.`);
    setTimeout(() => (button.textContent = name), CONFIRMATION_MS);
  });
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // On plain HTTP, only localhost has that clipboard. The older way works anywhere.
    /** @param {ClipboardEvent} event */
    const supply = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}
