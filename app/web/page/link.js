// The connection to the server, which comes back by itself.

import { $, html, say } from "./dom.js";

const TAKEN_OVER = 4001, FULL = 4002;
const randomName = () => crypto.randomUUID().replaceAll("-", "");

// A reload keeps the tab's name. A duplicated tab finds it still in use, and takes another.
export const tab = (!sessionStorage.inUse && sessionStorage.tab) || randomName();
sessionStorage.tab = tab;
addEventListener("pageshow", () => (sessionStorage.inUse = "yes"));
addEventListener("pagehide", () => delete sessionStorage.inUse);

let socket;

export function send(message) {
  if (socket.readyState !== WebSocket.OPEN) return;
  say($("notice"), "");
  socket.send(JSON.stringify(message));
}

export function connect(hear, onLoss) {
  socket = new WebSocket(`ws://${location.host}/talk?tab=${tab}`);
  socket.onmessage = (event) => {
    $("connection").hidden = true;
    hear(JSON.parse(event.data));
  };
  socket.onclose = ({ code }) => {
    $("connection").hidden = false;
    onLoss();
    if (code === TAKEN_OVER) {
      const back = html("button", { onclick: () => connect(hear, onLoss) }, "Bring it here");
      $("connection").replaceChildren("This bench is open in another tab. ", back);
      return;
    }
    say($("connection"), code === FULL
      ? "The bench has all the tabs that it can take. Close one, and this will open."
      : "The connection is lost. Is tribit web still running? Trying again…");
    setTimeout(() => connect(hear, onLoss), 1000);
  };
}
