// Open a scene and switch between its views. A scene is unpacked, and a view built, when it is first wanted.

const VIEWS = {
  episode: { build: episodeView, needs: "timeline" },
  embedding: { build: embeddingView, needs: "codes" },
  units: { build: unitsView, needs: "codes" },
  training: { build: trainingView, needs: "training" },
  teach: { build: teachView, needs: "codes" },
};

function coverage({ frames, total, sample, timeline }) {
  const held = frames.length === total ? "all" : `${whole(frames.length)} of the file's`;
  const start = timeline && timeline.clip < total ? `, among them the first ${whole(timeline.clip)}` : "";
  const sampled = `The t-SNE map and taught concepts use a random sample of ${whole(sample.length)}.`;
  return `This page holds ${held} ${whole(total)} frames${start}. ${sample.length < total ? sampled : ""}`;
}

/** What the views of one scene share: the `scene`, the chosen `code`, the taught `concepts`, and `go`. */
async function openScene(script, number) {
  const scene = await unpack(JSON.parse(script.textContent));
  const [tabs, concept] = [element("div", { role: "tablist", ariaLabel: "Views" }), newConcept(1)];
  const root = element("div", {}, tabs);
  const plans = await loadPlans(scene.timeline?.floors);
  const app = { scene, root, plans, code: scene.codes[0], concept, concepts: [concept], view: null, go };
  const views = new Map();
  for (const [name, { build, needs }] of Object.entries(VIEWS)) {
    if (!scene[needs]) continue;
    const template = document.getElementById(`view-${name}`);
    const tab = Object.assign(button(template.dataset.title, () => go(name)), { role: "tab" });
    const panel = element("div", { role: "tabpanel", ariaLabel: template.dataset.title, id: `${name}-${number}` });
    tab.setAttribute("aria-controls", panel.id);
    tab.onfocus = () => views.get(name) !== app.view && go(name);
    panel.append(template.content.cloneNode(true));
    const named = Array.from(panel.querySelectorAll("[data-part]"), (part) => [part.dataset.part, part]);
    views.set(name, { tab, panel, parts: Object.fromEntries(named), build });
    tabs.append(tab);
    root.append(panel);
  }

  /** Show a view, perhaps at a `frame`, or at a `unit` of a `code`. */
  function go(name, wanted = {}) {
    const moved = app.view && app.view !== views.get(name);
    app.view?.built.leave?.();
    [app.view, app.code] = [views.get(name), wanted.code ?? app.code];
    for (const view of views.values()) {
      const open = view === app.view;
      Object.assign(view.tab, { ariaSelected: open, tabIndex: open ? 0 : -1 });
      view.panel.hidden = !open;
    }
    app.view.built ??= app.view.build(app.view.parts, app);
    app.view.built.enter(wanted);
    if (moved) app.view.tab.focus(); // The control that led here may now be hidden.
  }

  roving(tabs);
  root.append(element("p", { className: "aside" }, coverage(scene)));
  root.style.setProperty("--aspect", scene.aspect);
  go([...views.keys()][0]);
  return app;
}

const [section, stage, source] = ["", "-scene", "-source"].map((end) => document.getElementById(`explorer${end}`));
const opened = [];
let present = null;

async function showScene() {
  const number = source.selectedIndex;
  section.ariaBusy = true;
  const app = await (opened[number] ??= openScene(document.querySelectorAll("script.scene")[number], number));
  if (number !== source.selectedIndex) return;
  present?.view.built.leave?.();
  present = app;
  stage.replaceChildren(app.root);
  section.ariaBusy = false;
}

source.onchange = showScene;
showScene().catch((error) => {
  stage.textContent = `This browser could not open the explorer (${error.message}).`;
  throw error;
});
