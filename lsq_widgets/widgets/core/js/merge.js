// Joining two versions of a student's work that grew apart from one they had in common.

const text = JSON.stringify;
const same = (a, b) => a === b || text(a) === text(b);
const isNested = (value) => typeof value === "object" && value !== null;

/** Where each item stands, or -1 for one that is there twice. */
function places(texts) {
  const found = new Map();
  for (const [place, item] of texts.entries()) found.set(item, found.has(item) ? -1 : place);
  return found;
}

/** Pairs of places at which the lists hold the same, unrepeated item; and then their ends. */
function landmarks(old, list) {
  const [inOld, inList] = [places(old), places(list)];
  const found = [];
  for (const [item, from] of inOld) {
    const to = inList.get(item) ?? -1;
    if (from >= 0 && to > (found.at(-1)?.[1] ?? -1)) found.push([from, to]);
  }
  return [...found, [old.length, list.length]];
}

/** What became of each item of `base` (nothing, if deleted), and what was put in before it. */
function fates(base, list) {
  const added = new Map();
  if (base.length === list.length && !base.some(isNested)) return { became: list, added };
  const [old, now] = [base, list].map((items) => items.map((item) => text(item)));
  const became = [];
  let [from, to] = [0, 0];
  for (const [oldMark, mark] of landmarks(old, now)) {
    // Items are taken for edits of one another only where they pair off exactly.
    const paired = oldMark - from === mark - to;
    while (from < oldMark && to < mark && (paired || old[from] === now[to])) {
      became[from++] = list[to++];
    }
    let [oldEnd, end] = [oldMark, mark];
    while (from < oldEnd && to < end && old[oldEnd - 1] === now[end - 1]) {
      became[--oldEnd] = list[--end];
    }
    added.set(oldEnd, list.slice(to, end));
    became[oldMark] = list[mark];
    [from, to] = [oldMark + 1, mark + 1];
  }
  return { became, added };
}

function mergeLists(base, older, newer) {
  const [first, second] = [fates(base, older), fates(base, newer)];
  function addedBefore(place) {
    const [some, more] = [first, second].map(({ added }) => added.get(place) ?? []);
    return same(some, more) ? some : [...some, ...more];
  }
  const kept = base.flatMap((item, place) => {
    const [one, other] = [first.became[place], second.became[place]];
    // An edited row outlives its deletion elsewhere. A lone cell cannot: it would shift its row.
    const gone = !isNested(item) && (one === undefined || other === undefined);
    const merged = gone ? undefined : merge(item, one, other);
    return merged === undefined ? addedBefore(place) : [...addedBefore(place), merged];
  });
  return [...kept, ...addedBefore(base.length)];
}

/** Both sides' changes to `base`. Where they changed the very same value, `newer` has it. */
export function merge(base, older, newer) {
  if (same(older, base) || same(older, newer)) return newer;
  if (same(newer, base)) return older;
  if (newer === undefined) return older;
  if (!isNested(older) || !isNested(newer)) return newer;
  if (Array.isArray(newer)) return mergeLists(base ?? [], older, newer);
  const entries = Object.keys({ ...older, ...newer }).map((key) => [
    key,
    merge(base?.[key], older[key], newer[key]),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
