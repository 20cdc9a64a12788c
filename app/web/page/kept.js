// This tab's games, kept in the browser, so that one outlasts the server and a change of game.

const MOVES_A_MESSAGE = 15; // the longest move has 11 characters, and a message's text 200

/**
 * @typedef {object} Setup What the server says of its bench, as far as it matters here.
 * @property {string} id Another one means that the server has not kept this tab.
 * @property {string} kind
 * @property {string} game
 * @property {string[]} seats
 * @property {(string | null)[]} namedPlayers For each seat, the one that the command line named.
 * @property {boolean} locked Whether the game cannot be changed.
 */

/**
 * @typedef {object} Kept
 * @property {1} version
 * @property {string} tab
 * @property {Setup | null} setup The latest.
 * @property {Record<string, string>} moves Those of each game, by its name.
 * @property {boolean} [isUnkept] Whether the latest has a field that no moves would make again.
 */

/**
 * The players of a game that comes back: its own, except where the command line names a new one.
 * @param {Setup} earlier
 * @param {Setup} offered
 */
export function returningPlayers(earlier, offered) {
  return earlier.seats.map((player, place) => {
    const named = offered.namedPlayers[place];
    return named && named !== earlier.namedPlayers[place] ? named : player;
  });
}

/**
 * A sentence for each seat that has another player, each after a space.
 * @param {string[]} before
 * @param {string[]} after
 */
export function playerChanges(before, after) {
  const sentences = ["X", "O"].map((seat, place) =>
    before[place] === after[place] ? "" : ` ${seat} is now ${after[place]}.`,
  );
  return sentences.join("");
}

export class KeptGames {
  /** @param {string} tab A duplicated tab inherits the storage, but has another name. */
  constructor(tab) {
    const stored = JSON.parse(sessionStorage.getItem("games") ?? "null");
    const isOurs = stored?.version === 1 && stored.tab === tab;
    /** @type {Kept} */
    this.kept = isOurs ? stored : { version: 1, tab, setup: null, moves: {} };
  }

  /** The names of the games that have moves. */
  names() {
    return Object.keys(this.kept.moves);
  }

  /** @param {string} game */
  has(game) {
    return this.names().includes(game);
  }

  /** Those of the latest game. */
  players() {
    return this.kept.setup?.seats ?? [];
  }

  get isUnkept() {
    return Boolean(this.kept.isUnkept);
  }

  /** @param {Setup} setup */
  keepSetup({ id, kind, game, seats, namedPlayers, locked }) {
    this.kept.setup = { id, kind, game, seats, namedPlayers, locked };
    this.store();
  }

  /**
   * @param {string} game
   * @param {string | null} moves
   */
  keepMoves(game, moves) {
    this.kept.isUnkept = moves === null;
    if (moves) this.kept.moves[game] = moves;
    else delete this.kept.moves[game];
    this.store();
  }

  store() {
    sessionStorage.setItem("games", JSON.stringify(this.kept));
  }

  /**
   * The bench as it was, if the server has forgotten it and now offers something else.
   * @param {Setup} offered
   */
  forgotten(offered) {
    const earlier = this.kept.setup;
    if (!earlier || earlier.id === offered.id) return null;
    return this.has(earlier.game) || this.isUnkept ? earlier : null;
  }

  /**
   * The messages that open a game where it was left.
   * @param {string} name
   * @param {string[]} [seats] By default, the present players stay.
   */
  opening(name, seats = []) {
    const moves = this.has(name) ? this.kept.moves[name].split(",") : [];
    const messages = [];
    for (let first = 0; first < moves.length; first += MOVES_A_MESSAGE) {
      const some = moves.slice(first, first + MOVES_A_MESSAGE);
      messages.push({ do: "recall", moves: some.join(",") });
    }
    return [...messages, { do: "game", name, X: seats[0], O: seats[1] }];
  }
}
