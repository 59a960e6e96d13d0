// The steps that are only read or filled in. Each resolves to its answer.

import { diagram } from "./drawings.js";
import { actions, button, card, fill, html, labels, prose, read, show } from "./dom.js";

export function consent(step) {
  return new Promise((resolve) => {
    const choice = (label, agreed, look) => button(label, () => resolve({ agreed }), look);
    show(
      "consent",
      card(...prose(step.text), actions(choice(labels.agree, true), choice(labels.decline, false, "quiet"))),
    );
  });
}

export async function text(step) {
  await read("text", ...prose(step.text), step.diagram && diagram(step.diagram));
}

/** Ends a visit. Whoever comes back in good time passes straight through. */
export function wait(step) {
  const style = { dateStyle: "long", timeStyle: "short" };
  const date = new Date(Date.now() + 1000 * step.remaining).toLocaleString(undefined, style);
  return step.remaining ? end({ ...step, text: fill(step.text, { date }) }) : {};
}

/** An item may be left out, as ethics boards commonly require. */
export async function questionnaire(step) {
  const rows = step.items.map((item, name) => {
    const points = Array.from({ length: item.points }, (_, place) =>
      html("label", {}, html("input", { type: "radio", name, value: place + 1 }), String(place + 1)),
    );
    const scale = html("div", { class: "scale" }, html("span", {}, item.low), ...points, html("span", {}, item.high));
    return html("fieldset", {}, html("legend", {}, item.text), scale);
  });
  await new Promise((resolve) =>
    show("questionnaire", card(...prose(step.text), ...rows, actions(button(labels.continue, resolve)))),
  );
  return { ratings: rows.map((row) => Number(row.querySelector(":checked")?.value) || null) };
}

export function end(step) {
  show(step.kind, card(...prose(step.text)));
  return new Promise(() => {});
}
