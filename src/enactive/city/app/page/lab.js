// The lab's page: it takes the houses' photos once, and then adds and follows participants.

import { actions, button, card, html, minutes, show, sleep } from "./dom.js";
import { Renderer } from "./renderer.js";
import { ask, keyFromAddress } from "./server.js";

const REFRESH_SECONDS = 3;
const ASSIGNMENTS = {
  "walk,map": "Walking or map, at random",
  "headset,map": "Headset or map, at random",
  "walk,headset,map": "Any of the three, at random",
  walk: "Walking, with keyboard and mouse",
  headset: "Walking, in a headset",
  map: "Map",
};
const key = keyFromAddress("lab") ?? "";
const lab = (path, ...rest) => ask(key, `lab/${path}`, ...rest);

/** Here and not in participants' browsers, because the way a photo looks is the answer to a trial. */
async function takePhotos() {
  const wanted = Object.entries(await lab("photos")).filter(([, houses]) => houses.length);
  const bar = html("progress", { value: 0, max: wanted.flatMap(([, houses]) => houses).length });
  for (const [place, houses] of wanted) {
    show(
      "photos",
      card(
        html("h1", {}, "Taking the houses’ photos"),
        html("p", {}, "This happens once. Keep the page in view."),
        bar,
      ),
    );
    const renderer = new Renderer(await (await lab(`scene/${place}`)).arrayBuffer());
    for (const house of houses) {
      await lab(`photos/${place}/${house.house}`, "PUT", await renderer.photograph(house));
      bar.value++;
    }
    renderer.release();
  }
}

function progress({ status, kind, visit, explored, step, steps }) {
  if (status !== "under way") return status;
  const doing = { explore: `exploring, ${minutes(explored)}`, trial: "tasks", text: "instructions" }[kind] ?? kind;
  return `visit ${visit}, ${doing} (step ${step + 1} of ${steps})`;
}

function row(who, refresh) {
  const erase = async () => {
    if (prompt(`This erases all that is stored of ${who.code}, for good. Type ${who.code} to go on.`) !== who.code)
      return;
    await lab(`participants/${who.id}`, "DELETE");
    await refresh();
  };
  const link = html(
    "a",
    { href: `./#${who.key}`, target: "_blank", rel: "noopener" },
    who.key.match(/.{4}/g).join("-"),
  );
  const cells = [who.code, who.condition, link, progress(who), button("Erase", erase, "quiet small")];
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

async function follow() {
  const { trial_run, settings } = await lab("overview");
  const rows = html("tbody");
  let shown = null;
  const refresh = async () => {
    const { participants } = await lab("overview");
    if (shown !== (shown = JSON.stringify(participants)))
      rows.replaceChildren(...participants.reverse().map((who) => row(who, refresh)));
  };
  const options = Object.entries(ASSIGNMENTS).map(([value, words]) => html("option", { value }, words));
  const choice = html("select", { "aria-label": "Condition" }, ...options);
  const add = () =>
    lab("participants", "POST", { conditions: choice.value.split(",") }).then(refresh, (error) => alert(error.message));
  const head = html("tr", {}, ...["Code", "Condition", "Key", "Progress", ""].map((name) => html("th", {}, name)));
  const design = `${settings.visits} ${settings.visits > 1 ? "visits" : "visit"} of ${settings.minutes} min.`;
  show(
    "lab",
    card(
      html("h1", {}, "Participants"),
      trial_run &&
        html(
          "p",
          { class: "warning" },
          "consent.txt is still the stand-in. Put your own text there, and restart the server.",
        ),
      html(
        "p",
        {},
        `${design} A participant opens ${location.origin} and enters their key, or follows its link. The data holds only their code.`,
      ),
      actions(choice, button("Add a participant", add)),
      html("table", {}, html("thead", {}, head), rows),
    ),
  );
  for (;;) await Promise.all([refresh(), sleep(REFRESH_SECONDS)]);
}

try {
  await takePhotos();
  await follow();
} catch (error) {
  const said = error.status === 401 ? "Open the whole address that “enactive city serve” printed." : error.message;
  show("failed", card(html("p", {}, said)));
}
