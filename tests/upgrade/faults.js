import { KINDS } from "../errors/kinds.js";

/** Format 5 didn't store what today's rules go by for these: the frames' binaries, and the other threads. */
const UNKNOWABLE = ["native frames", "threads"];

/** One event of each kind, by a tenant of its own. A group of one fault is right, whatever the rules. */
export const LONE_FAULTS = Object.entries(KINDS)
  .filter(([kind]) => !UNKNOWABLE.includes(kind))
  .map(([kind, faults]) => [kind.replace(/\W/g, "-"), faults[0][0]]);

/** Two faults that the rules of format 5 took for one. */
export const MIXED_FAULTS = KINDS["wrapped causes"].map((events) => events[0]);
