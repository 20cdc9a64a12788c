// The waveform and the controls of time. Times are in clock cycles.

import { $, all, html, say, svg } from "./dom.js";
import { send } from "./link.js";
import { sayRestless } from "./notes.js";
import { distinctNames } from "./wire_names.js";

const LEAST_SPAN = 12;
let waves = [], time, clockHz, marker = null;
let view = null; // [from, to], or null to follow the move that the cursor is in
let drawn = "", cursors = []; // what the traces were last drawn for, and the shapes that lie over them
let seeking = false, nextSeek = null;

export function setUp(setup, isNew) {
  clockHz = setup.clockHz;
  if (isNew) marker = view = null;
}

export function take({ from, items }, start) {
  const earlier = new Map(from > start ? waves.map((wave) => [wave.path, wave]) : []);
  const names = waves.map((wave) => wave.path).join();
  drawn = "";
  waves = items.map((wave) => {
    const joined = (key) => {
      if (!wave[key]) return null;
      const kept = earlier.get(wave.path)?.[key] ?? [];
      kept.length = indexAt(kept, from - 1) + 1;
      kept.splice(0, Math.max(0, indexAt(kept, start)));
      for (const item of wave[key]) kept.push(item);
      return kept;
    };
    return { ...wave, changes: joined("changes"), frames: joined("frames") };
  });
  if (names === waves.map((wave) => wave.path).join()) return;
  const grew = names && waves.length === names.split(",").length + 1;
  const labels = distinctNames(waves.map((wave) => wave.path));
  $("names").style.setProperty("--longest", Math.max(0, ...labels.map((label) => label.length)));
  $("names").replaceChildren(...waves.map(({ path, frames }, n) => html("li", { title: path, class: frames ? "serial" : "" },
    html("button", { "aria-label": `Remove ${path}`, onclick: () => send({ do: "show", path, on: false }) }, "×"),
    html("span", {}, labels[n]), html("b"))));
  if (grew) requestAnimationFrame(() => ($("waves").scrollTop = $("waves").scrollHeight));
}

// The last of the items that starts no later than the cycle, or -1.
function indexAt(items, cycle) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle][0] <= cycle) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function span() {
  if (view) return view;
  const from = time.cycle < time.focus ? time.start : Math.max(time.start, time.focus);
  const to = Math.max(time.end, from + 100);
  return [from - (to - from) / 100, to + (to - from) / 100];
}

function duration(cycles) {
  const seconds = Math.abs(cycles) / clockHz;
  const [unit, scale] = seconds >= 1 ? ["s", 1] : seconds >= 1e-3 ? ["ms", 1e3] : ["µs", 1e6];
  return `${+(seconds * scale).toPrecision(4)} ${unit}`;
}

export function show(given) {
  time = given;
  seeking = false;
  if (nextSeek !== null) seek(nextSeek);
  if (view && (time.cycle < view[0] || time.cycle > view[1])) {
    const half = (view[1] - view[0]) / 2;
    view = [time.cycle - half, time.cycle + half];
  }
  sayRestless(time.restless);
  say($("run"), time.playing ? "Pause" : "Run");
  $("speed").value = [...$("speed").options].find((option) => Number(option.value) === time.speed)?.value;
  draw();
}

function draw() {
  const picture = $("traces"), width = picture.clientWidth;
  if (!time || !width) return;
  const row = 1.25 * parseFloat(getComputedStyle(document.documentElement).fontSize), letter = row * 0.39;
  const [from, to] = span(), shapes = [];
  const height = row * (1 + waves.length + waves.filter((wave) => wave.frames).length);
  const x = (cycle) => Math.max(-5, Math.min(width + 5, Math.round(((cycle - from) / (to - from)) * width * 4) / 4));
  const upright = (cycle, kind) => svg("path", { class: kind, d: `M${x(cycle)} 0V${height}` });
  const label = (left, right, y, text) =>
    right - left >= text.length * letter + 2 && shapes.push(svg("text", { x: (left + right) / 2, y }, text));

  const wanted = [from, to, width, row, time.end].join(), isDrawn = drawn === wanted;
  drawn = wanted;

  const least = Math.max(1, ((to - from) * 11 * letter) / width), power = 10 ** Math.floor(Math.log10(least));
  const every = power * [1, 2, 5, 10].find((n) => power * n >= least);
  for (let at = Math.max(0, Math.ceil((from - time.origin) / every) * every); !isDrawn && at + time.origin < to; at += every) {
    const left = x(at + time.origin) + 4, text = at.toLocaleString("en");
    shapes.push(upright(at + time.origin, "grid"));
    if (left + text.length * letter < width) shapes.push(svg("text", { class: "tick", x: left, y: row / 2 }, text));
  }

  let y = 0;
  waves.forEach(({ bit, changes, frames }, n) => {
    say($("names").children[n].lastChild, changes[Math.max(0, indexAt(changes, time.cycle))][1]);
    if (isDrawn) return;
    y += frames ? 2 * row : row; // a serial line has its bytes above it
    const top = y + 0.13 * row, low = y + 0.89 * row, middle = (top + low) / 2;
    const parts = [];
    for (let at = Math.max(0, indexAt(changes, from)); changes[at]?.[0] <= to; ) {
      const [cycle, value] = changes[at], left = x(cycle), right = x(changes[at + 1]?.[0] ?? time.end);
      if (at) parts.push(`M${left} ${top}V${low}`);
      if (!bit || value.length > 1) label(left, right, middle, value);
      if (!bit || value !== "0") parts.push(`M${left} ${top}H${right}`);
      if (!bit || value !== "1") parts.push(`M${left} ${low}H${right}`);
      at = Math.max(at + 1, indexAt(changes, cycle + (to - from) / width)); // at most one a pixel
    }
    shapes.push(svg("path", { class: bit ? "" : "bus", d: parts.join("") }));
    for (const [first, last, text] of frames?.slice(Math.max(0, indexAt(frames, from)), indexAt(frames, to) + 1) ?? []) {
      if (x(last) - x(first) < 4) continue;
      shapes.push(svg("rect", { class: "byte", x: x(first), y: y - 0.9 * row, width: x(last) - x(first), height: 0.9 * row, rx: 3 }));
      label(x(first), x(last), y - 0.45 * row, text);
    }
  });

  if (!isDrawn) picture.replaceChildren(...shapes);
  for (const shape of cursors) shape.remove();
  cursors = [svg("rect", { class: "future", x: x(time.cycle), y: row, width: width + 5, height }), upright(time.cycle, "cursor")];
  if (marker !== null) cursors.push(upright(marker, "marker"));
  picture.style.height = `${height}px`;
  picture.append(...cursors);
  const now = time.cycle - time.origin, apart = Math.abs(time.cycle - marker);
  say($("clock"), marker === null ? `cycle ${now.toLocaleString("en")}, ${duration(now)}` : `Δ ${apart.toLocaleString("en")} cycles, ${duration(apart)}`);
  const range = { "aria-valuenow": now, "aria-valuemin": time.start - time.origin, "aria-valuemax": time.end - time.origin };
  for (const [name, value] of Object.entries(range)) picture.setAttribute(name, value);
}

// One request at a time, so that a quick drag does not queue up behind itself.
function seek(cycle) {
  nextSeek = seeking ? cycle : null;
  if (!seeking) send({ do: "seek", cycle });
  seeking = true;
}

function cycleUnder(event) {
  const [from, to] = span(), box = $("traces").getBoundingClientRect();
  return Math.round(from + Math.max(0, Math.min(1, (event.clientX - box.left) / box.width)) * (to - from));
}

export function zoom(factor, about = time.cycle) {
  const [from, to] = span();
  const scale = Math.max(LEAST_SPAN, Math.min((to - from) * factor, 2 * (time.end - time.start) + 100)) / (to - from);
  view = [about - (about - from) * scale, about + (to - about) * scale];
  draw();
}

export function mark(cycle = time.cycle) {
  marker = marker === cycle ? null : cycle;
  draw();
}

export const step = (unit, by) => send({ do: "step", unit, by });
export const toggle = () => send({ do: "run", playing: !time.playing, speed: time.speed });

$("run").onclick = toggle;
$("speed").onchange = () => send({ do: "run", playing: time.playing, speed: Number($("speed").value) });
for (const button of all("[data-step]")) {
  const [unit, by] = button.dataset.step.split(",");
  button.onclick = () => step(unit, Number(by));
}
$("marker").onclick = () => mark();
$("zoom-in").onclick = () => zoom(1 / 2);
$("zoom-out").onclick = () => zoom(2);
$("zoom-move").onclick = () => ((view = null), draw());
$("zoom-all").onclick = () => ((view = [time.start - 1, time.end + 1]), draw());
$("traces").onpointerdown = (event) => {
  if (event.shiftKey) return mark(cycleUnder(event));
  $("traces").setPointerCapture(event.pointerId);
  seek(Math.max(Math.ceil(span()[0]), cycleUnder(event)));
};
$("traces").onpointermove = (event) =>
  $("traces").hasPointerCapture(event.pointerId) && seek(Math.max(view ? -Infinity : Math.min(time.cycle, time.focus), cycleUnder(event)));
$("traces").onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key], end = { Home: time.start, End: time.end }[event.key];
  if (by) step(event.shiftKey ? "bit" : "clock", by);
  else if (end !== undefined) seek(end);
  else return;
  event.preventDefault();
};
$("traces").addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.shiftKey && !event.deltaX) return;
  event.preventDefault();
  if (event.ctrlKey) return zoom(event.deltaY > 0 ? 1.25 : 0.8, cycleUnder(event));
  const [from, to] = span(), shift = ((event.deltaX || event.deltaY) * (to - from)) / 1000;
  view = [from + shift, to + shift];
  draw();
}, { passive: false });
new ResizeObserver(draw).observe($("waves"));
