// Draws the answer card.

/** @import { Doubt } from "../game/puzzle.js" */
/** @import { Card } from "./cards.js" */

import { byId, element, setText } from "./dom.js";

/** @type {Card | undefined} */
let shown;

/** @param {Card} card */
export function showCard(card) {
  if (card === shown) return;
  const { tone, label, headline, detail = "", facts = [], shareDone } = (shown = card);
  // The Stop button is about to go, and must not take the focus with it.
  if (tone !== "busy" && document.activeElement?.id === "stop") byId("solve", HTMLButtonElement).focus();
  byId("answer", HTMLElement).dataset.tone = tone;
  for (const [id, text] of Object.entries({ outcome: label, headline, detail })) setText(id, text);
  byId("facts", HTMLElement).replaceChildren(
    ...facts.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))),
  );
  const bar = byId("progress", HTMLProgressElement);
  if (shareDone === undefined) bar.removeAttribute("value");
  else bar.value = shareDone;
}

/** @param {Doubt | undefined} doubt */
export function showDoubt(doubt) {
  byId("doubt", HTMLElement).hidden = !doubt;
  setText("doubt-text", doubt?.text ?? "");
}

/** @param {boolean} needed */
export function askForToken(needed) {
  const form = byId("sign-in", HTMLFormElement);
  if (!needed && form.contains(document.activeElement)) byId("board", HTMLElement).focus();
  form.hidden = !needed;
  if (needed) byId("token", HTMLInputElement).focus();
}
