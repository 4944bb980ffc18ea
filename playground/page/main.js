import { Playground } from "./playground.js";
import { Client } from "./rpc/client.js";
import { copyCommand } from "./view/command.js";
import { byId } from "./view/dom.js";

const playground = new Playground(new Client(new URL(".", location.href)));

// The forms are there for Enter and for validation. None is ever sent.
document.addEventListener("submit", (event) => event.preventDefault());

byId("solve", HTMLButtonElement).addEventListener("click", () => playground.solve());
byId("hint", HTMLButtonElement).addEventListener("click", () => playground.hint());
byId("cancel", HTMLButtonElement).addEventListener("click", () => {
  playground.cancel();
  byId("solve", HTMLButtonElement).focus();
});
byId("copy", HTMLButtonElement).addEventListener("click", copyCommand);
byId("sign-in", HTMLFormElement).addEventListener("submit", () => {
  playground.signIn(byId("token", HTMLInputElement).value.trim());
});

playground.open();
