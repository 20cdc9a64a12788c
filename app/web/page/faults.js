// Holding wires, and spoiling the serial line and the keys.

import { $, all, html, say } from "./dom.js";
import { send } from "./link.js";

const percent = (share) => `${+(100 * share).toFixed(1)}%`;
const SLIDERS = {
  skew: (share) => `${share > 0 ? "+" : ""}${percent(share)}`,
  errors: (share) => `${percent(share)} of bits`,
  glitches: (share) => `${percent(share)} of bits`,
  bounce: (times) => `${times}× debounce`,
};
let chosen, holds = [];

const covers = (low, width, bit) => low <= bit && bit < low + width;
export const isHeld = (path, low, width) => holds.some(([held, bit]) => held === path && covers(low, width, bit));
export const isChosen = (path, low, width) => path === chosen && covers(low, width, $("bit").valueAsNumber);

export function choose(path, bit = 0, width = 1) {
  chosen = path;
  Object.assign($("bit"), { value: bit, min: bit, max: bit + width - 1, disabled: width === 1 });
  say($("chosen"), path ?? "Click a wire in the schematic, or choose one under Wires.");
  for (const button of all("[data-hold]")) button.disabled = !path;
}

export function show(faults) {
  if (JSON.stringify(holds) !== JSON.stringify(faults.holds)) {
    holds = faults.holds;
    $("holds").replaceChildren(...holds.map(([path, bit, level]) =>
      html("li", {}, `${path}, bit ${bit}, is held at ${level}`,
        html("button", { onclick: () => send({ do: "hold", path, bit, level: null }) }, "Release"))));
  }
  say(document.querySelector('[data-view="faults"]'), holds.length ? `Faults (${holds.length} held)` : "Faults");
  for (const [id, spell] of Object.entries(SLIDERS)) {
    if (document.activeElement !== $(id)) $(id).value = faults[id];
    say($(id).nextSibling, spell(faults[id]));
  }
}

for (const button of all("[data-hold]")) {
  button.onclick = () => send({ do: "hold", path: chosen, bit: $("bit").valueAsNumber, level: Number(button.dataset.hold) });
}
for (const id of Object.keys(SLIDERS)) {
  $(id).oninput = () => send({ do: "spoil", ...Object.fromEntries(Object.keys(SLIDERS).map((key) => [key, $(key).valueAsNumber])) });
}
choose();
