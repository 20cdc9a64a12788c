// Short names for the waveform's wires, no two alike.

const USUAL_PARTS = 2;

/**
 * A wire's name and its block's. Of wires that this would confuse, also the blocks that differ:
 * `active_row_1…rs_trigger_x.q`.
 * @param {string[]} paths
 * @returns {string[]}
 */
export function distinctNames(paths) {
  const names = paths.map((path) => {
    const rivals = paths.filter((other) => other !== path && usualName(other) === usualName(path));
    return rivals.length > 0 ? nameAmong(path, rivals) : usualName(path);
  });
  const isShared = (/** @type {string} */ name) => names.indexOf(name) !== names.lastIndexOf(name);
  return names.map((name, place) => (isShared(name) ? paths[place] : name));
}

/** @param {string} path */
function usualName(path) {
  const parts = path.replace(/^controller\./, "").split(".");
  return parts.slice(-USUAL_PARTS).join(".");
}

/**
 * @param {string} path
 * @param {string[]} rivals
 */
function nameAmong(path, rivals) {
  const parts = path.split(".");
  let name = "";
  let joint = ".";
  for (let back = parts.length; back > 0; back--) {
    const part = parts.at(-back);
    const tellsApart = rivals.some((rival) => rival.split(".").at(-back) !== part);
    if (back <= USUAL_PARTS || tellsApart) {
      name = name ? `${name}${joint}${part}` : `${part}`;
      joint = ".";
    } else {
      joint = "…";
    }
  }
  return name;
}
