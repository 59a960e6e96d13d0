// A participant's page: ask the server for the current step, show it, send the answer, and again.

import { actions, card, html, labels, main, read, show } from "./dom.js";
import { exploreMap } from "./map.js";
import { consent, end, questionnaire, text, wait } from "./screens.js";
import { Session, ask, keyFromAddress } from "./server.js";
import { trial } from "./trial.js";
import { walk } from "./walk.js";

const KEY = "participant";
const explore = (step, session) => (step.condition === "map" ? exploreMap : walk)(step, session);
const SCREENS = { consent, text, explore, wait, trial, questionnaire, end };

function askForKey(wasWrong) {
  const field = html("input", { id: "key", autocomplete: "off", spellcheck: "false", required: "", maxlength: 40 });
  return new Promise((resolve) => {
    const onsubmit = (event) => {
      event.preventDefault();
      resolve(field.value);
    };
    const label = html("label", { for: "key" }, wasWrong ? labels.unknown_key : labels.enter_key);
    const form = html("form", { onsubmit }, label, actions(field, html("button", {}, labels.continue)));
    show("key", card(html("h1", {}, labels.title), form));
    field.focus();
  });
}

async function signIn(given) {
  for (let wasWrong = false; ; wasWrong = true, given = null) {
    const session = new Session((given ?? (await askForKey(wasWrong))).toUpperCase().replace(/[^A-Z0-9]/g, ""));
    try {
      await session.open();
      sessionStorage.setItem(KEY, session.key);
      return session;
    } catch (error) {
      if (error.status !== 401) throw error;
    }
  }
}

async function takePart(session) {
  for (let first = true; ; first = false) {
    const step = await session.get("step");
    // After a reload, nobody is thrown straight into a timed trial.
    if (first && step.kind === "trial") await read("resume", html("p", {}, labels.paused));
    // Once a visit is over, the next person at this computer starts afresh.
    if (step.kind === "end" || step.remaining) sessionStorage.removeItem(KEY);
    main.dataset.step = step.number;
    const answer = await SCREENS[step.kind](step, session);
    session.send("answer", { step: step.number, answer: { kind: step.kind, ...answer } });
    if (step.kind !== "trial") show("saving");
    await session.saved;
  }
}

Object.assign(labels, await ask("", "labels"));
document.title = labels.title;
document.documentElement.lang = labels.language;
try {
  const session = await signIn(keyFromAddress(KEY));
  await Promise.race([takePart(session), session.refused]);
} catch (error) {
  const said = error.status === 409 ? [labels.elsewhere] : [labels.failed, error.message];
  main.replaceWith(html("main", { "data-screen": "failed" }, card(...said.map((line) => html("p", {}, line)))));
}
