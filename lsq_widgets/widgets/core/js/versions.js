// Telling versions of a student's work apart. Each has a `stamp`, the time of its last change,
// and `edits`: for each tab that has had a hand in it, the stamp of that tab's last change.
import { merge } from "./merge.js";

/** Later than all of `stamps`. The fraction parts two tabs in one millisecond, but 1 time in 4,096. */
export function stampAfter(...stamps) {
  return Math.floor(Math.max(Date.now(), ...stamps.map((stamp) => stamp + 1))) + Math.random();
}

/** Whether `version` already holds every change that is in `other`. */
export function includes(version, other) {
  const has = ([tab, stamp]) => version.edits?.[tab] >= stamp;
  return version.stamp >= other.stamp && Object.entries(other.edits ?? {}).every(has);
}

/** One version that includes both. `base` is one that both include. */
export function joined(base, one, other) {
  const [older, newer] = one.stamp < other.stamp ? [one, other] : [other, one];
  const edits = { ...older.edits };
  for (const [tab, stamp] of Object.entries(newer.edits ?? {})) {
    edits[tab] = Math.max(stamp, edits[tab] ?? 0);
  }
  return { ...merge(base, older, newer), edits, stamp: stampAfter(newer.stamp) };
}
