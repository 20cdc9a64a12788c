// Hands each part of a message to the part of the page that shows it.

import { $, offer, say, switcher } from "./dom.js";
import * as faults from "./faults.js";
import * as inside from "./inside.js";
import { connect, send, tab } from "./link.js";
import * as monitor from "./monitor.js";
import * as panel from "./panel.js";
import * as scope from "./scope.js";

const OTHER = "Another size…";
const REFEREES = { circuit: "", engine: " The engine is the referee here.", board: " The board is the referee." };
const HUNT = " One wire of this device is stuck: find it.";
let setup;

function setUp(given) {
  const isNew = given.game !== setup?.game;
  setup = given;
  document.body.dataset.kind = setup.kind;
  offer($("game"), [...new Set([...setup.games, setup.game]), ...(setup.locked ? [] : [OTHER])], setup.game);
  ["X", "O"].forEach((seat, n) => offer($(`seat-${seat}`), setup.players, setup.seats[n]));
  Object.assign($("scores"), { checked: setup.scoring, disabled: setup.scoring === null });
  say($("rules"), setup.rules + (setup.hunt ? HUNT : REFEREES[setup.kind]));
  say($("notice"), "");
  if (isNew) faults.choose();
  panel.setUp(setup);
  scope.setUp(setup, isNew);
}

connect((message) => {
  if (message.setup) setUp(message.setup);
  if (message.block) inside.describe(message.block);
  if (message.waves) scope.take(message.waves, message.time.start);
  if (message.lines) monitor.take(message.lines, message.time?.start);
  if (message.notice) say($("notice"), message.notice[0].toUpperCase() + message.notice.slice(1));
  panel.show(message.panel);
  monitor.show(message.time?.cycle);
  if (message.time) {
    faults.show(message.faults);
    inside.show(message.live);
    scope.show(message.time);
  }
});

$("game").onchange = ({ target }) => {
  const name = target.value === OTHER ? prompt("Rows × columns, and the length of a line, as in 6x7k4") : target.value;
  if (!name) return (target.value = setup.game);
  send({ do: "game", name });
  say($("notice"), `Building ${name}…`);
};
for (const seat of ["X", "O"]) $(`seat-${seat}`).onchange = ({ target }) => send({ do: "seat", seat, player: target.value });
$("scores").onchange = ({ target }) => send({ do: "scores", on: target.checked });
$("new").onclick = () => send({ do: "new" });
$("pass").onclick = () => send({ do: "play", move: "pass" });
$("undo").onclick = () => scope.step("move", -1);
$("redo").onclick = () => scope.step("move", 1);
$("help").onclick = () => $("help-text").showModal();
$("download").href = `tribit.vcd?tab=${tab}`;
switcher($("views"));
switcher($("tool-tabs"));

const root = document.documentElement.dataset;
if (localStorage.theme) root.theme = localStorage.theme;
$("theme").onclick = () => {
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.theme = dark ? "light" : "dark";
};

const KEYS = { n: () => $("new").click(), "[": () => scope.step("move", -1), "]": () => scope.step("move", 1), "?": () => $("help").click() };
const CIRCUIT_KEYS = {
  p: scope.toggle, m: scope.mark, u: inside.up,
  ",": () => scope.step("clock", -1), ".": () => scope.step("clock", 1),
  "<": () => scope.step("bit", -1), ">": () => scope.step("bit", 1),
  "+": () => scope.zoom(1 / 2), "=": () => scope.zoom(1 / 2), "-": () => scope.zoom(2),
};
addEventListener("keydown", (event) => {
  const typing = event.target.closest('input:not([type="checkbox"], [type="range"]), select, dialog');
  if (!setup || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (/^[1-9]$/.test(key) && setup.rows * setup.columns <= 9) panel.play(Number(key));
  else (KEYS[key] ?? (setup.kind === "circuit" ? CIRCUIT_KEYS[key] : null))?.();
});
