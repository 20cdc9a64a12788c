// The lines on the host's serial line, up to the present moment.

import { $, html } from "./dom.js";
import { send } from "./link.js";
import { showItems } from "./list_view.js";

const MOST_SHOWN = 200;
const WAYS = { host_rx: "host> ", host_tx: "  <-- " };
let lines = [], shown = -1;

export function take({ from, items }, start = 0) {
  lines = [...lines.filter(([cycle]) => start < cycle && cycle <= from), ...items];
  shown = -1;
}

export function show(now = Infinity) {
  const past = lines.filter(([cycle]) => cycle <= now);
  if (past.length === shown) return;
  shown = past.length;
  showItems($("lines"), past.slice(-MOST_SHOWN), ([, way, text]) => html("li", { class: way }, WAYS[way] + text));
  requestAnimationFrame(() => ($("lines").scrollTop = $("lines").scrollHeight));
}

$("typing").onsubmit = (event) => {
  event.preventDefault();
  send({ do: "send", text: $("typed").value });
  $("typed").value = "";
};
