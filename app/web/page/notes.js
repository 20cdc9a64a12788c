// What the page says of the simulation's limits, beside the controls that they concern.

import { $, html } from "./dom.js";

const RESTLESS =
  "The circuit does not come to rest, so the clock stops at the waveform's end. " +
  "Step on from there to see more.";
const ONE_WAY =
  "Noise goes one way only, from the host to the device. Skew, of the host's clock, acts both ways.";

const restless = html("p", { id: "restless", role: "status", hidden: "" }, RESTLESS);
$("waves")?.before(restless);
$("skew")?.parentElement?.before(html("p", { id: "one-way" }, ONE_WAY));

/** @param {boolean} isRestless */
export function sayRestless(isRestless) {
  restless.hidden = !isRestless;
}
