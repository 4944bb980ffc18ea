import { Playground } from "./playground.js";
import { Client } from "./rpc/client.js";
import { copyOnClick } from "./view/clipboard.js";
import { byId, onClick } from "./view/dom.js";

const playground = new Playground(new Client(new URL(".", location.href)));

// The forms are there for Enter and for validation. None is ever sent.
document.addEventListener("submit", (event) => event.preventDefault());

onClick("solve", () => playground.solve());
onClick("hint", () => playground.hint());
onClick("reread", () => playground.reread());
onClick("stop", () => playground.stop());
onClick("previous", () => history.back());
copyOnClick("copy-link", () => location.href);
byId("sign-in", HTMLFormElement).addEventListener("submit", () => {
  playground.signIn(byId("token", HTMLInputElement).value.trim());
});

playground.open();
